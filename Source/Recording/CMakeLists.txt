find_package(nlohmann_json 3.11 CONFIG REQUIRED)
find_package(Threads REQUIRED)

add_library(SincereRecording STATIC)
sincere_add_sources(SincereRecording RECURSE)
target_link_libraries(SincereRecording PUBLIC SincereBounce Threads::Threads PRIVATE nlohmann_json::nlohmann_json)
