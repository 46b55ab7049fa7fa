# shellcheck shell=bash disable=SC2034
# The Debian packages that the project needs, and a way to install them. Source this file.

library_packages=(
    libeigen3-dev libfftw3-dev libnlopt-dev libtbb-dev
    libebur128-dev libflac-dev libmpg123-dev libogg-dev libsndfile1-dev libsoxr-dev
    libcli11-dev libcsv-dev libfast-float-dev libhowardhinnant-date-dev nlohmann-json3-dev
    ffmpeg
)

build_packages=(
    build-essential ccache cmake ninja-build pkg-config
    juce-modules-source libjack-jackd2-dev
    "${library_packages[@]}"
)

test_packages=(alsa-utils ardour catch2 jackd2 libzita-convolver-dev sonic-pi-samples sox xauth xdotool xvfb)

# Names in Chinese, Japanese and Korean are drawn with the system's fonts.
test_packages+=(fonts-wqy-microhei)

windows_packages=(
    g++-mingw-w64-x86-64-posix libz-mingw-w64-dev wine wine64
    alsa-utils fonts-wqy-microhei sonic-pi-samples sox xauth xvfb
)

arm64_packages=(g++-aarch64-linux-gnu qemu-user sox)

install_missing() {
    if ! command -v apt-get > /dev/null; then
        echo "No apt-get here: expecting the libraries of docs/building.md to be installed." >&2
        return
    fi

    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2> /dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}
