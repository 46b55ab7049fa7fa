add_library(SincereTrials STATIC)
sincere_add_sources(SincereTrials)
target_link_libraries(SincereTrials PUBLIC SincereFiles)

add_subdirectory(Program)
