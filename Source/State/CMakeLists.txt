find_package(nlohmann_json 3.11 CONFIG REQUIRED)

add_library(SincereState STATIC)
sincere_add_sources(SincereState)
target_link_libraries(SincereState PUBLIC SincereEngine PRIVATE nlohmann_json::nlohmann_json)
