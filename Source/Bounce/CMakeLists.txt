find_package(nlohmann_json 3 CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)

add_library(SincereBounce STATIC)
sincere_add_sources(SincereBounce)
target_link_libraries(SincereBounce PUBLIC SincereFiles PRIVATE nlohmann_json::nlohmann_json TBB::tbb)
