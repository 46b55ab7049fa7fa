name: Platforms

on: [push, pull_request]

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD" && bash .ci/run

  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: brew install ninja autoconf automake libtool
      - name: Build and test
        run: |
          export VCPKG_ROOT="$VCPKG_INSTALLATION_ROOT"
          cmake --preset macos
          cmake --build --preset macos
          ctest --preset macos
      - name: Validate the Audio Unit
        run: |
          mkdir -p ~/Library/Audio/Plug-Ins/Components
          cp -R build/plugins/AU/Sincere.component ~/Library/Audio/Plug-Ins/Components/
          auval -strict -v aufx Sgp1 Sinc
      - uses: actions/upload-artifact@v4
        with:
          name: sincere-macos
          path: |
            build/bin
            build/plugins/VST3
            build/plugins/AU

  windows:
    runs-on: windows-latest
    steps:
      - uses: actions/checkout@v4
      - uses: ilammy/msvc-dev-cmd@v1
      - name: Build and test
        shell: bash
        run: |
          export VCPKG_ROOT="$VCPKG_INSTALLATION_ROOT"
          cmake --preset windows
          cmake --build --preset windows
          ctest --preset windows
      - uses: actions/upload-artifact@v4
        with:
          name: sincere-windows
          path: |
            build/bin
            build/plugins/VST3
