juce_add_gui_app(SincereAppProgram
    PRODUCT_NAME sincere-app
    COMPANY_NAME Sincere
    BUNDLE_ID org.sincere.app
    MICROPHONE_PERMISSION_ENABLED TRUE
    MICROPHONE_PERMISSION_TEXT "Sincere filters, denoises and repairs your live input.")

sincere_add_sources(SincereAppProgram)
target_link_libraries(SincereAppProgram PRIVATE SincereApp)
target_compile_definitions(SincereAppProgram PRIVATE JUCE_APPLICATION_VERSION_STRING="${PROJECT_VERSION}")
set_target_properties(SincereAppProgram PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # For JackLatency.cpp.
    target_link_options(SincereAppProgram PRIVATE LINKER:--wrap=dlsym)
endif()
install(TARGETS SincereAppProgram RUNTIME BUNDLE DESTINATION .)
