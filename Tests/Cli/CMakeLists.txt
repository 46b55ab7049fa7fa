# These tests start the program and send it signals, the POSIX way.
if(UNIX)
    find_package(nlohmann_json 3 CONFIG REQUIRED)
    sincere_add_tests(CliTests PkgConfig::SincereCodecs nlohmann_json::nlohmann_json)
    add_dependencies(CliTests SincereCli)
    target_compile_definitions(CliTests PRIVATE SINCERE_PROGRAM="$<TARGET_FILE:SincereCli>"
                               SINCERE_DOCS="${PROJECT_SOURCE_DIR}/docs" SINCERE_WITH_JUCE=$<TARGET_EXISTS:SincerePlots>)
endif()
