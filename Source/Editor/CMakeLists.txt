add_library(SincereEditor STATIC)
sincere_add_sources(SincereEditor RECURSE)
target_link_libraries(SincereEditor PUBLIC SincerePlugin SincerePlots)

# Parsing JUCE's headers is most of the time that each file takes to compile, and the hot loops are in SincerePlots.
set_target_properties(SincereEditor PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
if(NOT MSVC)
    target_compile_options(SincereEditor PRIVATE $<$<CONFIG:Release>:-O1>)
endif()
