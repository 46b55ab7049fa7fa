find_package(nlohmann_json 3 CONFIG REQUIRED)

sincere_add_tests(FilesTests SincereFiles PkgConfig::SincereCodecs nlohmann_json::nlohmann_json)
