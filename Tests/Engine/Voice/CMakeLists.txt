sincere_add_tests(VoiceTests SincereFiles)
target_compile_definitions(VoiceTests PRIVATE SINCERE_TRAINED_VOICE="${CMAKE_CURRENT_SOURCE_DIR}/trained.flac")
sincere_add_data_tests(VoiceTests)
