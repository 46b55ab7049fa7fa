# The bundles land in plugins/<format>/ under the build folder.
set(lv2Uri "https://sincere.invalid/lv2/sincere")
set(formats VST3)
if(NOT CMAKE_CROSSCOMPILING)
    # Its description is written by loading it.
    list(APPEND formats LV2)
endif()
set(corrected ${formats})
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

    # On macOS and Windows a library's symbols bind to its own copies in any case.
    if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
        set(entryPoints ${CMAKE_CURRENT_SOURCE_DIR}/EntryPoints.map)
        target_link_options(Sincere_${format} PRIVATE LINKER:--version-script=${entryPoints})
        set_property(TARGET Sincere_${format} APPEND PROPERTY LINK_DEPENDS ${entryPoints})
    endif()
endforeach()

include(${PROJECT_SOURCE_DIR}/cmake/JuceWrappers.cmake)
sincere_correct_wrappers(Sincere ${corrected})
