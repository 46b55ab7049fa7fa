find_package(Eigen3 3.4 CONFIG REQUIRED)

sincere_add_tests(SparseTests SincereEngine Eigen3::Eigen)

# It is among the slowest, so it starts first.
set_tests_properties(SparseTests PROPERTIES COST 20)
