# Not a test: it writes Source/Engine/Denoise/FittedRegressions.cpp. See Training/floor/README.md.
add_executable(FitDenoiser)
sincere_add_sources(FitDenoiser)
target_link_libraries(FitDenoiser PRIVATE SincereFiles)
set_target_properties(FitDenoiser PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
