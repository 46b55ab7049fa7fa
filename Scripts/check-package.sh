#!/usr/bin/env bash
# Makes the .deb from build/, unpacks it away from the checkout, and uses what it holds.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cpack --config "$root/build/CPackConfig.cmake" -B "$scratch" > /dev/null
dpkg-deb --extract sincere_*.deb .
ls usr/bin/sincere-app usr/lib/vst3/Sincere.vst3/Contents/*/Sincere.so usr/lib/lv2/Sincere.lv2/manifest.ttl \
    usr/share/applications/sincere.desktop usr/share/man/man1/sincere.1

cp "$root/Resources/Demo/guitar.flac" .
usr/bin/sincere bounce guitar.flac filtered.wav --band 300:3400 --plot filtered.png
[[ -s filtered.wav && -s filtered.png ]]

cp -r "$root/Examples/BandFilter" .
cmake -S BandFilter -B example -G Ninja --log-level=WARNING -DCMAKE_PREFIX_PATH="$scratch/usr"
cmake --build example
[[ $(example/BandFilter) == 0.125 ]]
echo "The package works outside the checkout."
