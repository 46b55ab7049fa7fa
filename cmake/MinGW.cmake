# The toolchain that builds for Windows on Debian, against what Scripts/windows-libraries.sh installs.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)

get_filename_component(SINCERE_CROSS_LIBRARIES ${CMAKE_CURRENT_LIST_DIR}/../build-windows/libraries ABSOLUTE)
set(CMAKE_FIND_ROOT_PATH ${SINCERE_CROSS_LIBRARIES} /usr/x86_64-w64-mingw32)
foreach(kind LIBRARY INCLUDE PACKAGE)
    set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(ENV{PKG_CONFIG_LIBDIR} ${SINCERE_CROSS_LIBRARIES}/lib/pkgconfig)
set(PKG_CONFIG_ARGN --static)
set(ZLIB_USE_STATIC_LIBS ON)

# GCC spills wide vectors as if the stack were aligned for them, which on Windows it is not (GCC bug 54412).
foreach(language C CXX)
    set(CMAKE_${language}_FLAGS_INIT "-Wa,-muse-unaligned-vector-move -DFLAC__NO_DLL")
endforeach()

# No DLL has to ship beside the programs. Thread-local objects, such as oneTBB's, are destroyed by MinGW's own code,
# since libstdc++'s takes the loader's lock inside another, and two threads that end together then deadlock.
foreach(kind EXE SHARED MODULE)
    set(CMAKE_${kind}_LINKER_FLAGS_INIT
        "-static -s -Wl,--undefined=__mingw_cxa_thread_atexit,--defsym=__cxa_thread_atexit=__mingw_cxa_thread_atexit")
endforeach()

# Debian's JUCE is source code, and its tools run here.
file(GLOB juce /usr/lib/*/cmake/JUCE-*)
set(JUCE_DIR ${juce} CACHE PATH "")
