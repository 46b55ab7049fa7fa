find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json 3 CONFIG REQUIRED)

add_executable(SincereCli)
sincere_add_sources(SincereCli)
set_target_properties(SincereCli PROPERTIES OUTPUT_NAME sincere RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_compile_definitions(SincereCli PRIVATE SINCERE_VERSION="${PROJECT_VERSION}"
                           SINCERE_WITH_JUCE=$<TARGET_EXISTS:SincerePlots>)
target_link_libraries(SincereCli PRIVATE SincereBounce SincereSeries $<TARGET_NAME_IF_EXISTS:SincerePlots> CLI11::CLI11
                      nlohmann_json::nlohmann_json)
if(NOT MSVC)
    # Nothing here is hot, and CLI11 is slow to optimise.
    target_compile_options(SincereCli PRIVATE -O0)
endif()
sincere_adapt_to_windows_console(SincereCli)
