set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM)
    set(CMAKE_C_COMPILER_LAUNCHER ${CCACHE_PROGRAM})
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE_PROGRAM})
endif()

if(MSVC)
    add_compile_options(/utf-8)
    add_compile_definitions(NOMINMAX)
endif()

# These let loops vectorise and keep NaN and infinity intact, which -ffast-math would not.
set(vectorising -fno-math-errno -fno-trapping-math -fopenmp-simd)
if(NOT MSVC)
    add_compile_options(${vectorising})
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    list(TRANSFORM vectorising PREPEND /clang:)
    add_compile_options(${vectorising})

    # The test of the processor's features is in Clang's own library, which Microsoft's linker does not know of.
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} /clang:--rtlib=compiler-rt /clang:--print-libgcc-file-name
                    OUTPUT_VARIABLE builtins OUTPUT_STRIP_TRAILING_WHITESPACE)
    link_libraries(${builtins})
else()
    message(WARNING "Microsoft's compiler cannot choose vector instructions while running: use clang-cl for full speed")
    add_compile_options(/openmp:experimental)
endif()

if(SINCERE_SANITIZERS)
    add_compile_options(-fsanitize=${SINCERE_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${SINCERE_SANITIZERS})
    add_compile_definitions(SINCERE_SANITIZED=1)
endif()

if(MSVC)
    set(SINCERE_WARNINGS /W3 $<$<BOOL:${SINCERE_WARNINGS_AS_ERRORS}>:/WX>)
else()
    set(SINCERE_WARNINGS -Wall -Wextra -Wshadow -Wno-missing-field-initializers
        $<$<BOOL:${SINCERE_WARNINGS_AS_ERRORS}>:-Werror>)
endif()

# Adds the .cpp files of the current folder to a target, with the project's warnings. RECURSE takes subfolders too.
function(sincere_add_sources target)
    if("RECURSE" IN_LIST ARGN)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    else()
        file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    endif()
    target_sources(${target} PRIVATE ${sources})
    target_compile_options(${target} PRIVATE ${SINCERE_WARNINGS})
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/Source>)
endfunction()

# Gives a command-line program on Windows what it has elsewhere: arguments and messages in UTF-8, and wildcards.
function(sincere_adapt_to_windows_console target)
    set(folder ${PROJECT_SOURCE_DIR}/Source/Cli/Windows)
    set_source_files_properties(${folder}/StartUp.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    if(MINGW)
        target_sources(${target} PRIVATE ${folder}/StartUp.cpp ${folder}/Utf8.rc)
    elseif(MSVC)
        target_sources(${target} PRIVATE ${folder}/StartUp.cpp ${folder}/Utf8.manifest)
        target_link_options(${target} PRIVATE setargv.obj)
    endif()
endfunction()
