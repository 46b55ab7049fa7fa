find_package(Eigen3 3.4 CONFIG REQUIRED)
find_package(Threads REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/Fftw.cmake)

add_library(SincereEngine STATIC)
sincere_add_sources(SincereEngine RECURSE)
target_compile_features(SincereEngine PUBLIC cxx_std_20)
target_link_libraries(SincereEngine PRIVATE Eigen3::Eigen Sincere::Fftw Threads::Threads)
