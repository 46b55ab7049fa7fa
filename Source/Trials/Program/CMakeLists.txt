find_package(CLI11 CONFIG REQUIRED)

add_executable(SincereTrialsProgram)
sincere_add_sources(SincereTrialsProgram)
set_target_properties(SincereTrialsProgram PROPERTIES OUTPUT_NAME sincere-trials
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(SincereTrialsProgram PRIVATE SincereTrials CLI11::CLI11)
if(NOT MSVC)
    # Nothing here is hot, and CLI11 is slow to optimise.
    target_compile_options(SincereTrialsProgram PRIVATE -O0)
endif()
sincere_adapt_to_windows_console(SincereTrialsProgram)
