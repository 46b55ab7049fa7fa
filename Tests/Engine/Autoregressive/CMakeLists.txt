find_package(Eigen3 3.4 CONFIG REQUIRED)

sincere_add_tests(AutoregressiveTests SincereEngine Eigen3::Eigen)
