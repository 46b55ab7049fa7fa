find_package(Eigen3 3.4 CONFIG REQUIRED)
find_package(nlohmann_json 3 CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)

# Not every build of it installs a pkg-config file.
find_library(EBUR128_LIBRARY ebur128 REQUIRED)
find_path(EBUR128_INCLUDE_DIR ebur128.h REQUIRED)

add_library(SincereBounce STATIC)
sincere_add_sources(SincereBounce RECURSE)
target_include_directories(SincereBounce SYSTEM PRIVATE ${EBUR128_INCLUDE_DIR})
target_link_libraries(SincereBounce PUBLIC SincereFiles
                      PRIVATE Eigen3::Eigen nlohmann_json::nlohmann_json TBB::tbb ${EBUR128_LIBRARY})
