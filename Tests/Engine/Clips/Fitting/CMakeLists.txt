# Not a test: Training/rails loads it.
add_library(RailFeatures MODULE)
sincere_add_sources(RailFeatures)
target_link_libraries(RailFeatures PRIVATE SincereEngine)
set_target_properties(RailFeatures PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
