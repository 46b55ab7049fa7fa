find_package(nlohmann_json 3 CONFIG REQUIRED)

sincere_add_tests(BounceTests SincereBounce PkgConfig::SincereCodecs nlohmann_json::nlohmann_json ${EBUR128_LIBRARY})
target_include_directories(BounceTests SYSTEM PRIVATE ${EBUR128_INCLUDE_DIR})
