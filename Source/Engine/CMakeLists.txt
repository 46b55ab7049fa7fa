find_package(Eigen3 3.4 CONFIG REQUIRED)
find_package(Threads REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/Fftw.cmake)

add_library(SincereEngine STATIC)
sincere_add_sources(SincereEngine RECURSE)
target_compile_features(SincereEngine PUBLIC cxx_std_20)
target_link_libraries(SincereEngine PRIVATE Eigen3::Eigen Sincere::Fftw Threads::Threads)

# The voice network's weights, as the initialiser of an array of little-endian 16-bit words.
set(weights_file ${PROJECT_SOURCE_DIR}/Resources/Voice/weights.f16)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${weights_file})
file(READ ${weights_file} weights HEX)
string(REGEX REPLACE "(..)(..)" "0x\\2\\1,\n" weights "${weights}")
file(CONFIGURE OUTPUT VoiceWeights.inc CONTENT "${weights}")
set_source_files_properties(Voice/VoiceWeights.cpp PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
