#!/bin/bash
# Checks that a plug-in exports its entry points and nothing else, and takes no FFTW from its host.
# Usage: exports.sh LIBRARY ENTRY_POINT...
set -euo pipefail

library=$1
shift

diff <(printf '%s\n' "$@" | sort) <(nm -D --defined-only --format=just-symbols "$library" | sort)
imports=$(nm -D --undefined-only "$library")
! grep fftw <<<"$imports"
