find_package(date CONFIG REQUIRED)
find_package(FastFloat CONFIG REQUIRED)
find_package(nlohmann_json 3 CONFIG REQUIRED)
find_path(LIBCSV_INCLUDE_DIR csv.h REQUIRED)
find_library(LIBCSV_LIBRARY csv REQUIRED)

add_library(SincereSeries STATIC)
sincere_add_sources(SincereSeries RECURSE)
target_include_directories(SincereSeries SYSTEM PRIVATE ${LIBCSV_INCLUDE_DIR})
target_link_libraries(SincereSeries PUBLIC SincereGp SincereFiles
                      PRIVATE ${LIBCSV_LIBRARY} date::date FastFloat::fast_float nlohmann_json::nlohmann_json)
