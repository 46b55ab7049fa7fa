include(CMakePackageConfigHelpers)

# The libraries, as the CMake package Sincere. The zips leave this component out.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME Libraries)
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
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME Unspecified)

install(TARGETS SincereCli SincereTrialsProgram)
install(FILES README.md CHANGELOG.md Resources/Linux/copyright Resources/Fonts/OFL.txt TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(plugins ${PROJECT_BINARY_DIR}/plugins)
if(WIN32 OR APPLE)
    install(FILES LICENSE TYPE DOC)
    if(SINCERE_WITH_JUCE)
        install(DIRECTORY ${plugins}/VST3/Sincere.vst3 ${plugins}/LV2/Sincere.lv2 ${plugins}/AU/Sincere.component
                DESTINATION . USE_SOURCE_PERMISSIONS OPTIONAL)
    endif()

    # The libraries are linked statically, so their licences go too.
    if(VCPKG_TARGET_TRIPLET)
        install(DIRECTORY ${VCPKG_INSTALLED_DIR}/${VCPKG_TARGET_TRIPLET}/share/ DESTINATION licences
                FILES_MATCHING PATTERN copyright)
    elseif(SINCERE_CROSS_LIBRARIES)
        install(DIRECTORY ${SINCERE_CROSS_LIBRARIES}/licences DESTINATION .)
    endif()

    set(CPACK_GENERATOR ZIP)
    set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};Sincere;Unspecified;/")
else()
    install(FILES Resources/Linux/sincere.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    if(SINCERE_WITH_JUCE)
        # Hosts look in lib, never in lib64 or a multiarch folder.
        install(DIRECTORY ${plugins}/VST3/Sincere.vst3 DESTINATION lib/vst3 USE_SOURCE_PERMISSIONS)
        install(DIRECTORY ${plugins}/LV2/Sincere.lv2 DESTINATION lib/lv2 USE_SOURCE_PERMISSIONS)
        install(FILES Resources/Linux/sincere.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
        install(FILES Resources/Icon/sincere.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
    endif()

    set(CPACK_GENERATOR DEB)
    set(CPACK_STRIP_FILES ON)
endif()

set(CPACK_PACKAGE_CONTACT "The Sincere maintainers")
set(CPACK_PACKAGE_DESCRIPTION "A VST3 and LV2 plug-in, a live app and a command-line tool that filter, denoise, repair
and demodulate audio, with error bars.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION sound)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# JUCE loads X11 and JACK while it runs, and FFmpeg is run as a program, so the scan of the binaries misses them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ffmpeg, libx11-6, libxext6, libxcursor1, libxinerama1, libxrandr2")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "fonts-noto-cjk, jackd, libeigen3-dev, libfftw3-dev, libnlopt-dev")
include(CPack)
