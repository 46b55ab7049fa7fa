find_package(Catch2 CONFIG REQUIRED)

add_subdirectory(Support)

# One test program, and one CTest entry, from the .cpp files of the current folder.
function(sincere_add_tests name)
    add_executable(${name})
    sincere_add_sources(${name})
    target_link_libraries(${name} PRIVATE SincereTestSupport ${ARGN})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    if(NOT MSVC)
        # Test code is compiled far more often than it is hot.
        target_compile_options(${name} PRIVATE -O1)
    endif()
    add_test(NAME ${name} COMMAND ${name} "~[data]~[window]")
endfunction()

# An entry of its own for a program's cases that need recordings, so that CTest shows them as skipped without.
function(sincere_add_data_tests name)
    add_test(NAME ${name}WithData COMMAND ${name} "[data]")
    set_tests_properties(${name}WithData PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped: this test needs")
endfunction()

file(GLOB_RECURSE suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(FILTER suites EXCLUDE REGEX "^(Support/|CMakeLists)")
if(NOT SINCERE_WITH_JUCE)
    list(FILTER suites EXCLUDE REGEX "^(Plugin|Plots|Editor|App|Hosts)/")
endif()
foreach(suite IN LISTS suites)
    get_filename_component(folder ${suite} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
