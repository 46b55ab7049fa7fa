# Not a test: Training/floor loads it.
add_library(FloorFeatures MODULE)
sincere_add_sources(FloorFeatures)
target_link_libraries(FloorFeatures PRIVATE SincereEngine)
set_target_properties(FloorFeatures PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
