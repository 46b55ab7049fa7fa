# Not a test: it writes Source/Engine/Repair/Detectors/Clicks/FittedClickNetwork.cpp. See docs/gaps-and-clicks.md.
add_executable(FitClicks)
sincere_add_sources(FitClicks)
target_link_libraries(FitClicks PRIVATE SincereFiles)
set_target_properties(FitClicks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
