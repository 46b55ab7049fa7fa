cmake_minimum_required(VERSION 3.22)
project(BandFilter LANGUAGES CXX)

find_package(Sincere CONFIG REQUIRED)
add_executable(BandFilter Main.cpp)
target_link_libraries(BandFilter PRIVATE Sincere::Engine Sincere::Gp)
