juce_add_binary_data(SincereFonts HEADER_NAME FontData.h NAMESPACE FontData
    SOURCES ${PROJECT_SOURCE_DIR}/Resources/Fonts/Inter-Regular.otf
            ${PROJECT_SOURCE_DIR}/Resources/Fonts/Inter-SemiBold.otf)
set_target_properties(SincereFonts PROPERTIES UNITY_BUILD OFF)

add_library(SincerePlots STATIC)
sincere_add_sources(SincerePlots)
target_compile_definitions(SincerePlots INTERFACE SINCERE_WITH_PLOTS=1)
target_link_libraries(SincerePlots PUBLIC SincereEngine PRIVATE SincereJuce SincereFonts)

# Parsing JUCE's headers is most of the time that each file takes to compile.
set_target_properties(SincerePlots PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
