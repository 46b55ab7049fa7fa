find_package(nlohmann_json 3 CONFIG REQUIRED)

sincere_add_tests(BounceTests SincereBounce PkgConfig::SincereCodecs nlohmann_json::nlohmann_json)
