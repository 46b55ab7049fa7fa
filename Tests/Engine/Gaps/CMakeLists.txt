find_package(Eigen3 3.4 CONFIG REQUIRED)

sincere_add_tests(GapsTests SincereEngine Eigen3::Eigen)
target_sources(GapsTests PRIVATE ../Sparse/DensePosterior.cpp)
