# It reads a POSIX clock.
if(MSVC)
    return()
endif()

add_executable(EngineBenchmark)
sincere_add_sources(EngineBenchmark)
target_include_directories(EngineBenchmark PRIVATE ${PROJECT_SOURCE_DIR}/Tests)
target_link_libraries(EngineBenchmark PRIVATE SincereTrials)
set_target_properties(EngineBenchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks)
