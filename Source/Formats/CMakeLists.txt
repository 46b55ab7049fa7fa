# The bundles land in plugins/<format>/ under the build folder.
set(lv2Uri "https://sincere.invalid/lv2/sincere")
set(formats VST3 LV2)
if(APPLE)
    list(APPEND formats AU)
endif()

juce_add_plugin(Sincere
    FORMATS ${formats}
    PRODUCT_NAME Sincere
    COMPANY_NAME Sincere
    BUNDLE_ID org.sincere.plugin
    DESCRIPTION "${PROJECT_DESCRIPTION}"
    PLUGIN_MANUFACTURER_CODE Sinc
    PLUGIN_CODE Sgp1
    LV2URI ${lv2Uri}
    EDITOR_WANTS_KEYBOARD_FOCUS TRUE
    VST3_CATEGORIES Fx Restoration Filter)

sincere_add_sources(Sincere)
target_link_libraries(Sincere PUBLIC SincereEditor)
set_target_properties(Sincere PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/plugins UNITY_BUILD OFF)

# Debian's JUCE ignores LV2URI.
target_compile_definitions(Sincere PUBLIC JucePlugin_LV2URI="${lv2Uri}")

foreach(format IN LISTS formats)
    set_target_properties(Sincere_${format} PROPERTIES UNITY_BUILD OFF)
    if(NOT MSVC)
        target_compile_options(Sincere_${format} PRIVATE $<$<CONFIG:Release>:-O1>)
    endif()
endforeach()

# JUCE 7.0.5's VST3 wrapper copies a vector in every block, and so allocates on the audio thread, for want of an
# ampersand. The wrapper is given a corrected copy of that header.
if(JUCE_VERSION VERSION_LESS 8)
    set(header juce_audio_processors/format_types/juce_VST3Common.h)
    file(READ ${JUCE_MODULES_DIR}/${header} text)
    string(REPLACE "const auto mapping = map[busIndex]" "const auto& mapping = map[busIndex]" text "${text}")
    file(GENERATE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/Corrected/${header} CONTENT "${text}")
    target_include_directories(Sincere_VST3 BEFORE PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/Corrected)
endif()
