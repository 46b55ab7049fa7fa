# Gives Sincere::Gp and Sincere::Engine.
include(CMakeFindDependencyMacro)
find_dependency(Eigen3 3.4 CONFIG)
find_dependency(NLopt CONFIG)
find_dependency(Threads)

include(${CMAKE_CURRENT_LIST_DIR}/Fftw.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/SincereTargets.cmake)
