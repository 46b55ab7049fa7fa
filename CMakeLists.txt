cmake_minimum_required(VERSION 3.22)
project(Sincere VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Audio repair, denoising and band filtering, with error bars")

option(SINCERE_WITH_JUCE "Build the plug-in, the app and --plot; off leaves the libraries and the command line" ON)
option(SINCERE_BUILD_TESTS "Build the tests and benchmarks" ON)
option(SINCERE_WARNINGS_AS_ERRORS "Fail on any warning in the project's own code" OFF)
set(SINCERE_SANITIZERS "" CACHE STRING "A list for -fsanitize, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

if(WIN32 OR APPLE)
    # Their package is a zip, with all that a user needs at its top.
    set(CMAKE_INSTALL_BINDIR . CACHE PATH "The programs")
    set(CMAKE_INSTALL_DOCDIR . CACHE PATH "The manual")
else()
    set(CMAKE_INSTALL_DOCDIR share/doc/sincere CACHE PATH "The manual")
endif()
include(GNUInstallDirs)
include(cmake/Compiler.cmake)

add_subdirectory(Source)
include(cmake/Install.cmake)

if(SINCERE_BUILD_TESTS)
    enable_testing()
    add_subdirectory(Tests)
endif()
