# A static oneTBB names it without finding it.
find_package(Threads REQUIRED)

set(layers Gp Engine State Handoff Files Bounce Recording Series Trials)
if(SINCERE_WITH_JUCE)
    include(${PROJECT_SOURCE_DIR}/cmake/Juce.cmake)
    list(APPEND layers Plugin Plots Editor Wrappers App)
endif()

foreach(layer IN LISTS layers ITEMS Cli)
    add_subdirectory(${layer})
endforeach()
