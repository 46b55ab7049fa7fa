if(NOT MINGW)
    return()
endif()

sincere_add_tests(Vst3Tests)
add_dependencies(Vst3Tests Sincere_VST3)
target_compile_definitions(Vst3Tests PRIVATE SINCERE_VST3_LIBRARY="$<TARGET_FILE:Sincere_VST3>")
target_include_directories(Vst3Tests SYSTEM PRIVATE ${JUCE_MODULES_DIR}/juce_audio_processors/format_types/VST3_SDK)

add_test(NAME CliUnderWine COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/wine.sh $<TARGET_FILE:SincereCli>)
set_tests_properties(CliUnderWine PROPERTIES TIMEOUT 300)
