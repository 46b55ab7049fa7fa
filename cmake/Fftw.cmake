# Defines Sincere::Fftw: both precisions, linked statically. FFTW's planner is global, so a plug-in must not
# share a copy with its host or with other plug-ins.
if(TARGET Sincere::Fftw)
    return()
endif()

add_library(Sincere::Fftw INTERFACE IMPORTED GLOBAL)
find_path(FFTW_INCLUDE_DIR fftw3.h REQUIRED)
target_include_directories(Sincere::Fftw INTERFACE ${FFTW_INCLUDE_DIR})
foreach(name fftw3f fftw3)
    find_library(FFTW_${name}_LIBRARY ${CMAKE_STATIC_LIBRARY_PREFIX}${name}${CMAKE_STATIC_LIBRARY_SUFFIX} REQUIRED)
    target_link_libraries(Sincere::Fftw INTERFACE ${FFTW_${name}_LIBRARY})
endforeach()
target_link_options(Sincere::Fftw INTERFACE "$<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,libfftw3f.a:libfftw3.a>")
