#!/usr/bin/env bash
# Builds the command line for ARM64, runs short bounces under qemu, and compares them with this machine's.
# Usage: check-arm64.sh NATIVE_SINCERE
set -euo pipefail
native=$(realpath "$1")
cd "$(dirname "$0")/.."

# shellcheck source=Scripts/debian-archive.sh
source Scripts/debian-archive.sh
# shellcheck source=Scripts/packages.sh
source Scripts/packages.sh

mkdir -p build-arm64
cd build-arm64
arm64=(-o APT::Architecture=arm64 -o APT::Architectures=arm64)
private_apt_get "${arm64[@]}" update
private_apt_get "${arm64[@]}" install --download-only --no-install-recommends libc6-dev "${library_packages[@]}"
for package in apt/archives/*.deb; do
    dpkg-deb --extract "$package" root
done

cmake -S .. -B product -G Ninja --log-level=WARNING --toolchain cmake/Arm64.cmake -DSINCERE_WITH_JUCE=OFF \
    -DSINCERE_BUILD_TESTS=OFF -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=16
cmake --build product --target SincereCli

level_db() {
    sox "$@" -n stats 2>&1 | awk '/RMS lev/ { print $4 == "-inf" ? -999 : $4 }'
}

# The arguments are how far below the result the difference must be, in dB, and the bounce's options.
compare() {
    local least_db=$1 below_db
    shift
    "$native" bounce in.wav native.wav --force "$@" > /dev/null
    qemu-aarch64 -L root product/bin/sincere bounce in.wav arm64.wav --force "$@" > /dev/null
    below_db=$(awk "BEGIN { print int ($(level_db native.wav) - ($(level_db -m -v 1 native.wav -v -1 arm64.wav))) }")
    echo "$*: the two differ by $below_db dB less than the result"
    ((below_db >= least_db))
}

sox -V1 ../Resources/Demo/guitar.flac -b 24 clipped.wav trim 0 1 gain -n 3
sox clipped.wav -e float in.wav gain -6
compare 100 --window mix --band 300:3400
compare 80 --window mix --noise auto --hum auto
compare 80 --window mix --noise voice
compare 60 --window mix --repair all
