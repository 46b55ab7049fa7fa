#!/usr/bin/env bash
# Builds the libraries for Windows from Debian's source packages, into build-windows/libraries. What is done is kept.
set -euo pipefail
cd "$(dirname "$0")/.."

# shellcheck source=Scripts/debian-archive.sh
source Scripts/debian-archive.sh

toolchain=$PWD/cmake/MinGW.cmake
prefix=$PWD/build-windows/libraries
host=x86_64-w64-mingw32
mkdir -p "$prefix"/{include,lib,licences} build-windows/sources
cd build-windows/sources

with_cmake() {
    local folder=$1
    shift
    cmake -S "$folder" -B built -G Ninja --fresh --toolchain "$toolchain" -DCMAKE_INSTALL_PREFIX="$prefix" \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS_RELEASE="-O2 -DNDEBUG" -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG" \
        -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF "$@"
    cmake --build built --target install
}

build() {
    case $1 in
        catch2) with_cmake . -DCATCH_BUILD_STATIC_LIBRARY=ON -DCATCH_INSTALL_DOCS=OFF ;;
        fftw3)
            # As released it compiles everything for AVX, and so would crash on older processors.
            # shellcheck disable=SC2016 # The variables are CMake's.
            sed -i '/PRIVATE ${AVX_FLAG}/c set_source_files_properties (${fftw_dft_simd_avx_SOURCE} \
                ${fftw_rdft_simd_avx_SOURCE} PROPERTIES COMPILE_FLAGS ${AVX_FLAG})' CMakeLists.txt
            for single in ON OFF; do
                CFLAGS=-DWITH_OUR_MALLOC with_cmake . -DENABLE_FLOAT=$single -DENABLE_{SSE2,AVX}=ON -DBUILD_TESTS=OFF \
                    -DDISABLE_FORTRAN=ON
            done
            ;;
        flac)
            with_cmake . -DBUILD_{CXXLIBS,PROGRAMS,EXAMPLES,DOCS}=OFF -DINSTALL_MANPAGES=OFF \
                -DWITH_{FORTIFY_SOURCE,STACK_PROTECTOR}=OFF
            ;;
        lame)
            ./configure --host=$host --prefix="$prefix" --disable-{shared,frontend,decoder} CC=$host-gcc-posix
            make install
            ;;
        libcsv)
            $host-gcc-posix -O2 -c libcsv.c
            $host-ar rcs "$prefix/lib/libcsv.a" libcsv.o
            cp csv.h "$prefix/include"
            ;;
        libjpeg-turbo)
            with_cmake . -DENABLE_SHARED=OFF -DWITH_{SIMD,TURBOJPEG}=OFF
            # JUCE includes this private header, and expects the type in a namespace of its own.
            cat jpegint.h - <<< 'typedef unsigned char boolean;' > "$prefix/include/jpegint.h"
            ;;
        libpng1.6) with_cmake . -DPNG_{SHARED,EXECUTABLES,TESTS}=OFF ;;
        libsndfile) with_cmake . -DBUILD_{PROGRAMS,EXAMPLES}=OFF ;;
        libsoxr) with_cmake . -DBUILD_TESTS=OFF -DWITH_{OPENMP,LSR_BINDINGS}=OFF ;;
        mpg123)
            # With MinGW's headers these macros make a function call itself, and an ID3 comment hangs the reader.
            sed -i '/define strn\?casecmp/d' ports/cmake/src/config.cmake.h.in
            with_cmake ports/cmake -DBUILD_{LIBOUT123,PROGRAMS}=OFF
            sed -i '/^Libs:/s/$/ -lshlwapi/' "$prefix/lib/pkgconfig/libmpg123.pc"
            ;;
        nlopt) with_cmake . -DNLOPT_{CXX,PYTHON,OCTAVE,MATLAB,GUILE,SWIG}=OFF ;;
        onetbb) with_cmake . -DTBB_{TEST,STRICT,ENABLE_IPO}=OFF -DTBBMALLOC_BUILD=OFF ;;
        opus)
            touch opus_buildtype.cmake # The release lacks it.
            with_cmake . -DOPUS_STACK_PROTECTOR=OFF
            ;;
        *) with_cmake . ;;
    esac
}

# These are only headers, so the installed packages serve.
for package in libcli11-dev libeigen3-dev libfast-float-dev nlohmann-json3-dev; do
    dpkg --listfiles "$package" | sed -nE '/\/(include|cmake)\//s|^/usr/||p' \
        | tar -c -C /usr --no-recursion --files-from - | tar -x -C "$prefix"
    cp "/usr/share/doc/$package/copyright" "$prefix/licences/$package.txt"
done
for package in juce-modules-source libz-mingw-w64-dev mingw-w64-common; do
    cp "/usr/share/doc/$package/copyright" "$prefix/licences/$package.txt"
done

# Each comes after those that it needs.
for package in fftw3 libogg libvorbis opus flac mpg123 lame libsndfile libsoxr libebur128 onetbb nlopt libcsv \
    howardhinnant-date catch2 libpng1.6 libjpeg-turbo; do
    [[ -f $prefix/licences/$package.txt ]] && continue

    echo "Building $package for Windows"
    [[ -d apt ]] || private_apt_get update
    # The code and Debian's patches, which apt checks. Not every mirror has the authors' signatures as well.
    private_apt_get source --only-source --tar-only "$package"
    private_apt_get source --only-source --diff-only "$package"
    rm -rf "$package"
    mkdir "$package"
    tar -xf "$package"_*.orig.tar.* -C "$package" --strip-components=1
    tar -xf "$package"_*.debian.tar.* -C "$package"

    trap 'tail -n 30 "$package.log" >&2' ERR
    (
        dpkg-source --before-build "$package"
        cd "$package"
        build "$package"
    ) > "$package.log" 2>&1
    trap - ERR
    cp "$package/debian/copyright" "$prefix/licences/$package.txt"
    rm -rf "$package"
done
