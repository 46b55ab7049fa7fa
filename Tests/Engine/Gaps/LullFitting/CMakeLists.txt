# Not a test: Training/lulls loads it.
add_library(LullFeatures MODULE)
sincere_add_sources(LullFeatures)
target_link_libraries(LullFeatures PRIVATE SincereEngine)
set_target_properties(LullFeatures PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
