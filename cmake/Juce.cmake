# Defines SincereJuce: JUCE's modules, compiled once for the plug-in, the app, the plots and the tests.
find_package(JUCE CONFIG REQUIRED)

add_library(SincereJuce STATIC)
set_target_properties(SincereJuce PROPERTIES UNITY_BUILD OFF)

foreach(module core events data_structures graphics gui_basics gui_extra audio_basics audio_devices audio_processors)
    # A module adds its sources to every target that links it, unless they are taken away from it.
    get_target_property(sources juce_${module} INTERFACE_SOURCES)
    set_property(TARGET juce_${module} PROPERTY INTERFACE_SOURCES "")
    target_sources(SincereJuce PRIVATE ${sources})
    target_link_libraries(SincereJuce PUBLIC juce::juce_${module})

    # Only drawing is hot, and full optimisation of the rest would double the time of a clean build.
    if(NOT MSVC AND NOT module STREQUAL "graphics")
        set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
    endif()
endforeach()

target_include_directories(SincereJuce SYSTEM PUBLIC ${JUCE_MODULES_DIR})
target_compile_definitions(SincereJuce PUBLIC
    JUCE_MODAL_LOOPS_PERMITTED=1 # Only so that tests can run the message loop.
    JUCE_USE_CURL=0
    JUCE_VST3_CAN_REPLACE_VST2=0
    JUCE_WEB_BROWSER=0
    $<$<VERSION_LESS:${JUCE_VERSION},8>:JUCE_DISPLAY_SPLASH_SCREEN=0>
    $<$<PLATFORM_ID:Linux>:JUCE_JACK=1>)
target_compile_definitions(SincereJuce PRIVATE JUCE_JACK_CLIENT_NAME="Sincere")

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # A program keeps, and has to relocate at start-up, only the parts that it uses.
    target_compile_options(SincereJuce PRIVATE -ffunction-sections -fdata-sections)
    target_link_options(SincereJuce INTERFACE LINKER:--gc-sections LINKER:--as-needed)
endif()

# Debian's JUCE uses the system's image libraries.
if(TARGET juce::pkgconfig_JUCE_IMG_LINUX_DEPS)
    target_link_libraries(SincereJuce PRIVATE juce::pkgconfig_JUCE_IMG_LINUX_DEPS)
elseif(MINGW)
    find_package(PNG REQUIRED)
    find_package(JPEG REQUIRED)
    target_link_libraries(SincereJuce PRIVATE PNG::PNG JPEG::JPEG)
endif()
