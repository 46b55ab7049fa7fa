#!/bin/bash
# Runs the cases that work the real window, on a virtual screen.
# Usage: window.sh TEST_PROGRAM
set -euo pipefail

for program in xvfb-run xdotool; do
    command -v $program >/dev/null || { echo "Skipped: $program is not installed."; exit 77; }
done
[[ -d /usr/share/sounds/alsa ]] || { echo "Skipped: alsa-utils is not installed."; exit 77; }

exec xvfb-run --auto-servernum --server-args="-screen 0 1600x1000x24 -noreset" "$1" "[window]"
