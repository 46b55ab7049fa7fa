#!/usr/bin/env bash
# clang-format, shellcheck, ruff, mypy and clang-tidy, on the product, its tests and its training.
set -euo pipefail
cd "$(dirname "$0")/.."

git ls-files -z '*.h' '*.cpp' | xargs -0 clang-format --dry-run --Werror
git ls-files -z '*.sh' run .ci/run | xargs -0 shellcheck --external-sources
(cd Training && ruff format --check --no-cache && ruff check --no-cache && mypy --cache-dir ../build-lint/mypy)

# Most of clang-tidy's time goes on JUCE's, Eigen's and Catch2's headers. One unity file for each target reads them once.
cmake -S . -B build-lint -G Ninja --log-level=WARNING -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0
cmake --build build-lint --target SincereFonts
run-clang-tidy -p build-lint -quiet -j "$(getconf _NPROCESSORS_ONLN)" -extra-arg=-Wno-unknown-warning-option \
    '/build-lint/(?!.*juce_).*/Unity/' '/Source/Wrappers/[^/]*\.cpp$'

# These are not part of the ordinary build.
git ls-files -z 'Examples/*.cpp' 'Tests/Fuzz/*.cpp' | xargs -0 -P 2 -I {} clang-tidy --quiet {} -- -std=c++20 -ISource
