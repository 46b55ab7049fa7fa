sincere_add_tests(MediaTests SincereBounce PkgConfig::SincereCodecs)
set_tests_properties(MediaTests PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped: this test needs")
