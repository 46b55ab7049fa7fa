if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    foreach(format VST3 LV2)
        add_test(NAME Ardour${format}
            COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/ardour.sh ${format} $<TARGET_FILE:SincereCli> ${PROJECT_BINARY_DIR}/plugins)
        set_tests_properties(Ardour${format} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
    endforeach()
endif()
