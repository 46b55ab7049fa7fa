find_package(Eigen3 3.4 CONFIG REQUIRED)
find_package(NLopt CONFIG REQUIRED)
find_package(Threads REQUIRED)

add_library(SincereGp STATIC)
sincere_add_sources(SincereGp)
target_compile_features(SincereGp PUBLIC cxx_std_20)
target_link_libraries(SincereGp PUBLIC Eigen3::Eigen PRIVATE NLopt::nlopt Threads::Threads)
