file(GLOB_RECURSE sources CONFIGURE_DEPENDS Audio/*.cpp Views/*.cpp)
add_library(SincereApp STATIC ${sources})
sincere_add_sources(SincereApp)
target_link_libraries(SincereApp PUBLIC SincereEditor SincereRecording)

# Parsing JUCE's headers is most of the time that each file takes to compile.
set_target_properties(SincereApp PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
if(NOT MSVC)
    target_compile_options(SincereApp PRIVATE $<$<CONFIG:Release>:-O1>)
endif()

add_subdirectory(Main)
