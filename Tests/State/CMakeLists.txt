sincere_add_tests(StateTests SincereState)
target_compile_definitions(StateTests PRIVATE SINCERE_STATE_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/Fixtures")
