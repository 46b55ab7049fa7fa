if(NOT SINCERE_WITH_JUCE OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    return()
endif()

add_executable(AppBenchmark)
sincere_add_sources(AppBenchmark)
target_compile_options(AppBenchmark PRIVATE -O1)
target_link_libraries(AppBenchmark PRIVATE SincereApp)
set_target_properties(AppBenchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks)
