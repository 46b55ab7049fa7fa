# Not a test: Training/clicks loads it.
add_library(ClickFitting MODULE)
sincere_add_sources(ClickFitting)
target_link_libraries(ClickFitting PRIVATE SincereEngine)
set_target_properties(ClickFitting PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
