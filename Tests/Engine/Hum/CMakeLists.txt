find_package(Eigen3 3.4 CONFIG REQUIRED)

sincere_add_tests(HumTests SincereEngine Eigen3::Eigen)
