name: Platforms

on: [push, pull_request]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  PLUGINVAL: https://github.com/Tracktion/pluginval/releases/download/v1.0.3
  # The release that is vcpkg.json's baseline.
  VCPKG_RELEASE: 2026.07.29

jobs:
  linux:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y bzip2 curl git unzip
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: git config --global --add safe.directory "$PWD" && .ci/run
      - name: Install the package and validate its VST3
        run: |
          cpack --config build/CPackConfig.cmake -B bundle
          apt-get install -y ./bundle/sincere_*.deb
          curl -fsSLO "$PLUGINVAL/pluginval_Linux.zip" && unzip pluginval_Linux.zip
          xvfb-run ./pluginval --strictness-level 10 --validate /usr/lib/vst3/Sincere.vst3
      - uses: actions/upload-artifact@v4
        with: { name: sincere-linux, path: bundle/*.deb, if-no-files-found: error }

  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: brew install ninja autoconf autoconf-archive automake libtool
      - name: Build and test
        run: |
          export VCPKG_ROOT="$RUNNER_TEMP/vcpkg"
          git clone --branch "$VCPKG_RELEASE" https://github.com/microsoft/vcpkg "$VCPKG_ROOT"
          cmake --preset macos
          cmake --build --preset macos
          ctest --preset macos
      - name: Sign without an identity, which Apple's processors need at least, and pack
        run: |
          codesign --force --deep --sign - build/plugins/VST3/*.vst3 build/plugins/AU/*.component build/bin/*.app
          cpack --config build/CPackConfig.cmake -B bundle
      - name: Install the zip and validate its plug-ins
        run: |
          unzip -q bundle/*.zip -d unpacked
          components=~/Library/Audio/Plug-Ins/Components
          mkdir -p "$components" && cp -R unpacked/*/Sincere.component "$components"
          killall -9 AudioComponentRegistrar || true
          auval -strict -v aufx Sgp1 Sinc
          curl -fsSLO "$PLUGINVAL/pluginval_macOS.zip" && unzip -q pluginval_macOS.zip
          for plugin in "$PWD"/unpacked/*/Sincere.vst3 "$components/Sincere.component"; do
            pluginval.app/Contents/MacOS/pluginval --strictness-level 10 --validate "$plugin"
          done
      - uses: actions/upload-artifact@v4
        with: { name: sincere-macos, path: bundle/*.zip, if-no-files-found: error }

  windows-build:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: ./run windows
      - uses: actions/upload-artifact@v4
        with: { name: sincere-windows, path: build-windows/*.zip, if-no-files-found: error }

  windows:
    needs: windows-build
    runs-on: windows-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: { name: sincere-windows, path: bundle }
      - name: Use the zip on Windows itself, and validate its VST3
        run: |
          unzip -q bundle/*.zip -d unpacked && mv unpacked/* sincere
          cp Resources/Demo/guitar.flac 'café 録音.flac'
          sincere/sincere.exe bounce 'café 録音.flac' 結果.wav --noise auto --repair all
          test -s 結果.wav
          curl -fsSLO "$PLUGINVAL/pluginval_Windows.zip" && unzip pluginval_Windows.zip
          ./pluginval.exe --strictness-level 10 --validate "$(cygpath -wa sincere/Sincere.vst3)"

  windows-vcpkg:
    runs-on: windows-latest
    steps:
      - uses: actions/checkout@v4
      - uses: ilammy/msvc-dev-cmd@v1
      # In bash, Git's link.exe would hide the linker.
      - shell: cmd
        run: |
          set VCPKG_ROOT=%RUNNER_TEMP%\vcpkg
          git clone --branch %VCPKG_RELEASE% https://github.com/microsoft/vcpkg %VCPKG_ROOT% || exit /b 1
          cmake --preset windows && cmake --build --preset windows && ctest --preset windows

  arm64:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: ./run arm64

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [linux, macos, windows]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: { path: bundles, merge-multiple: true }
      - run: gh release create "$GITHUB_REF_NAME" bundles/* --repo "$GITHUB_REPOSITORY" --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
