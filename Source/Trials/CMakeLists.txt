add_library(SincereTrials STATIC)
sincere_add_sources(SincereTrials)
target_link_libraries(SincereTrials PUBLIC SincereBounce)

add_subdirectory(Program)
