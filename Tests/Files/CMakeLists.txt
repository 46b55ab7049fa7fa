find_package(nlohmann_json 3 CONFIG REQUIRED)

sincere_add_tests(FilesTests SincereBounce PkgConfig::SincereCodecs nlohmann_json::nlohmann_json)
set_tests_properties(FilesTests PROPERTIES ENVIRONMENT LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp)
sincere_add_data_tests(FilesTests)
