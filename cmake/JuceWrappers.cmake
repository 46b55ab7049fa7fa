# JUCE's plug-in wrappers, compiled from a copy in which three faults are corrected.

function(sincere_write_corrected path folder)
    file(READ ${JUCE_MODULES_DIR}/${path} text)

    # JUCE 7.0.5's VST3 wrapper copies a vector in every block, and so allocates on the audio thread.
    string(REPLACE "const auto mapping = map[busIndex]" "const auto& mapping = map[busIndex]" text "${text}")

    # A host that makes up for latency starts before zero, and the carrier and the marks need to know how far.
    string(REGEX REPLACE "jmax \\(\\([A-Za-z]+::int64\\) 0, (processContext\\.projectTimeSamples)\\)"
           "static_cast<int64_t> (\\1)" text "${text}")

    # LV2 requires that activation forgets all audio.
    string(REPLACE "void activate() {}" "void activate() { processor->reset(); }" text "${text}")

    file(GENERATE OUTPUT ${folder}/${path} CONTENT "${text}")
endfunction()

# The arguments after the plug-in's target are its formats.
function(sincere_correct_wrappers plugin)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/Corrected)

    # The whole module is copied, since its files include one another by relative paths.
    set(module ${JUCE_MODULES_DIR}/juce_audio_plugin_client)
    file(GLOB_RECURSE paths RELATIVE ${JUCE_MODULES_DIR} ${module}/*.h ${module}/*.cpp ${module}/*.mm)
    if(JUCE_VERSION VERSION_LESS 8)
        list(APPEND paths juce_audio_processors/format_types/juce_VST3Common.h)
    endif()
    foreach(path IN LISTS paths)
        sincere_write_corrected(${path} ${folder})
    endforeach()

    foreach(format IN LISTS ARGN)
        get_target_property(originals juce_audio_plugin_client_${format} INTERFACE_SOURCES)
        set(copies "")
        foreach(original IN LISTS originals)
            file(RELATIVE_PATH path ${JUCE_MODULES_DIR} ${original})
            list(APPEND copies ${folder}/${path})
        endforeach()
        set_property(TARGET juce_audio_plugin_client_${format} PROPERTY INTERFACE_SOURCES ${copies})
        target_include_directories(${plugin}_${format} BEFORE PRIVATE ${folder})
    endforeach()
endfunction()
