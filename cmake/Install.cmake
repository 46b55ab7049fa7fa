include(CMakePackageConfigHelpers)

# The libraries, as the CMake package Sincere.
set(packageFolder ${CMAKE_INSTALL_LIBDIR}/cmake/Sincere)
set(headerFolder ${CMAKE_INSTALL_INCLUDEDIR}/sincere)
foreach(layer Gp Engine)
    set_target_properties(Sincere${layer} PROPERTIES EXPORT_NAME ${layer})
    install(TARGETS Sincere${layer} EXPORT SincereTargets INCLUDES DESTINATION ${headerFolder})
    install(DIRECTORY Source/${layer} DESTINATION ${headerFolder} FILES_MATCHING PATTERN *.h)
endforeach()
install(EXPORT SincereTargets NAMESPACE Sincere:: DESTINATION ${packageFolder})
write_basic_package_version_file(SincereConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/SincereConfig.cmake cmake/Fftw.cmake ${PROJECT_BINARY_DIR}/SincereConfigVersion.cmake
        DESTINATION ${packageFolder})

install(TARGETS SincereCli SincereTrialsProgram)
install(FILES README.md CHANGELOG.md Resources/Linux/copyright Resources/Fonts/OFL.txt TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(FILES Resources/Linux/sincere.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

if(SINCERE_WITH_JUCE)
    # Linux hosts look in lib, never in lib64 or a multiarch folder.
    set(plugins ${PROJECT_BINARY_DIR}/plugins)
    install(DIRECTORY ${plugins}/VST3/Sincere.vst3 DESTINATION lib/vst3 USE_SOURCE_PERMISSIONS)
    install(DIRECTORY ${plugins}/LV2/Sincere.lv2 DESTINATION lib/lv2 USE_SOURCE_PERMISSIONS)
    if(APPLE)
        install(DIRECTORY ${plugins}/AU/Sincere.component DESTINATION lib/au USE_SOURCE_PERMISSIONS)
    endif()

    if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
        install(FILES Resources/Linux/sincere.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
        install(FILES Resources/Icon/sincere.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
    endif()
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    set(CPACK_GENERATOR DEB)
else()
    set(CPACK_GENERATOR ZIP)
endif()
set(CPACK_PACKAGE_CONTACT "The Sincere maintainers")
set(CPACK_PACKAGE_DESCRIPTION "A VST3 and LV2 plug-in, a live app and a command-line tool that filter, denoise, repair
and demodulate audio, with error bars.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION sound)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# JUCE loads X11 and JACK while it runs, and FFmpeg is run as a program, so the scan of the binaries misses them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ffmpeg, libx11-6, libxext6, libxcursor1, libxinerama1, libxrandr2")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "fonts-noto-cjk, jackd, libeigen3-dev, libfftw3-dev, libnlopt-dev")
include(CPack)
