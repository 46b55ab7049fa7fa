#!/usr/bin/env bash
# Runs a command with a Wine of the project's own, in build-windows/wine, and a display that nobody sees.
set -euo pipefail
WINEPREFIX=$(realpath "$(dirname "$0")/..")/build-windows/wine
export WINEPREFIX WINEDEBUG=-all LC_ALL=C.UTF-8

# Otherwise Wine offers to install .NET and a browser.
export WINEDLLOVERRIDES="mscoree,mshtml="

# shellcheck disable=SC2016 # The inner shell expands them.
xvfb-run --auto-servernum bash -c '
    trap "wineserver --kill" EXIT
    mkdir -p "$WINEPREFIX"
    wineserver --persistent
    wineboot --init > /dev/null 2>&1
    "$@"' -- "$@"
