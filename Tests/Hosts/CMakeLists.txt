if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    foreach(format VST3 LV2)
        add_test(NAME Ardour${format}
            COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/ardour.sh ${format} $<TARGET_FILE:SincereCli> ${PROJECT_BINARY_DIR}/plugins)
        set_tests_properties(Ardour${format} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
    endforeach()

    set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.sh)
    add_test(NAME ExportsVST3 COMMAND ${exports} $<TARGET_FILE:Sincere_VST3> GetPluginFactory ModuleEntry ModuleExit)
    add_test(NAME ExportsLV2 COMMAND ${exports} $<TARGET_FILE:Sincere_LV2> lv2_descriptor lv2ui_descriptor)

    sincere_add_tests(Lv2Tests ${CMAKE_DL_LIBS})
    add_dependencies(Lv2Tests Sincere_LV2)
    target_compile_definitions(Lv2Tests PRIVATE SINCERE_LV2_LIBRARY="$<TARGET_FILE:Sincere_LV2>")
    target_include_directories(Lv2Tests SYSTEM PRIVATE ${JUCE_MODULES_DIR}/juce_audio_processors/format_types/LV2_SDK/lv2)
endif()
