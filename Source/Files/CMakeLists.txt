find_package(PkgConfig REQUIRED)
pkg_check_modules(SincereCodecs REQUIRED IMPORTED_TARGET GLOBAL sndfile flac ogg libmpg123)

find_package(nlohmann_json 3 CONFIG REQUIRED)

# It installs no pkg-config file on Windows.
find_library(SOXR_LIBRARY soxr REQUIRED)
find_path(SOXR_INCLUDE_DIR soxr.h REQUIRED)

add_library(SincereFiles STATIC)
sincere_add_sources(SincereFiles RECURSE)
target_include_directories(SincereFiles SYSTEM PRIVATE ${SOXR_INCLUDE_DIR})
target_link_libraries(SincereFiles PUBLIC SincereEngine SincereState
                      PRIVATE PkgConfig::SincereCodecs ${SOXR_LIBRARY} nlohmann_json::nlohmann_json)

# Their Windows headers define macros that clash with ordinary names.
set_source_files_properties(Audio/ExistingFile.cpp Media/Program.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
