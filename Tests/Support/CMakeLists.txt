# An object library, so that the allocation counter's malloc is always linked in.
add_library(SincereTestSupport OBJECT)
sincere_add_sources(SincereTestSupport)
target_include_directories(SincereTestSupport PUBLIC ${PROJECT_SOURCE_DIR}/Tests)
target_link_libraries(SincereTestSupport PUBLIC Catch2::Catch2WithMain)
