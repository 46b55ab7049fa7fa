find_package(Eigen3 3.4 CONFIG REQUIRED)

sincere_add_tests(DenoiseTests SincereFiles Eigen3::Eigen)
sincere_add_data_tests(DenoiseTests)
