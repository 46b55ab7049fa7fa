find_package(nlohmann_json 3 CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(SincereCodecs REQUIRED IMPORTED_TARGET GLOBAL sndfile flac libmpg123 soxr)

add_library(SincereFiles STATIC)
sincere_add_sources(SincereFiles RECURSE)
target_link_libraries(SincereFiles PUBLIC SincereEngine SincereState
                      PRIVATE PkgConfig::SincereCodecs nlohmann_json::nlohmann_json Threads::Threads)
