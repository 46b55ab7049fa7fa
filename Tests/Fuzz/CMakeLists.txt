option(SINCERE_FUZZERS "Build the parsers' libFuzzer programs, which needs Clang" OFF)
if(NOT SINCERE_FUZZERS)
    return()
endif()

# The parser's own sources are compiled in, so that only they carry the fuzzer's coverage counters.
function(sincere_add_fuzzer name)
    list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/Source/ OUTPUT_VARIABLE patterns)
    file(GLOB sources ${patterns})
    add_executable(${name} ${name}.cpp ${sources})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/Source)
    set(flags -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
    target_compile_options(${name} PRIVATE ${flags} -O1 -g ${SINCERE_WARNINGS})
    target_link_options(${name} PRIVATE ${flags})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endfunction()

sincere_add_fuzzer(FuzzLabels Files/Labels.cpp)
sincere_add_fuzzer(FuzzChunks Files/AudioFormat.cpp Files/Containers/*.cpp)
