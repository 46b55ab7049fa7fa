#!/usr/bin/env bash
# Races `sincere bounce` against sox and ffmpeg, file to file, and prints the median CPU time of each.
# It needs sox, ffmpeg and 3 GB of temporary space.
# Usage: Tests/Benchmarks/bounce.sh [SINCERE [RECORDING]]
set -euo pipefail
root=$(dirname "$0")/../..
sincere=$(realpath "${1:-$root/build/bin/sincere}")
recording=$(realpath "${2:-$root/Resources/Demo/guitar.flac}")
trials=$(dirname "$sincere")/sincere-trials

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Usage: looped SOURCE SECONDS NAME
looped() {
    ffmpeg -v error -stream_loop -1 -i "$1" -t "$2" -c:a pcm_f32le "$3"
}

ffmpeg -v error -i "$recording" -ac 2 -ar 48000 -c:a pcm_f32le clean.wav
"$trials" demo clean.wav demo > /dev/null
looped clean.wav 3600 hour.wav
looped clean.wav 300 long.wav
looped clean.wav 1 second.wav
looped demo/clips-before.wav 12 clipped.wav
looped demo/clicks-before.wav 30 clicks.wav

# Usage: race NAME COMMAND...
race() {
    local name=$1 median TIMEFORMAT='%3U %3S'
    shift
    median=$(for _ in 1 2 3 4 5; do
        rm -f out.wav
        { time "$@" > /dev/null 2>&1 < /dev/null; } 2>&1
    done | awk '{ print $1 + $2 }' | sort -g | sed -n 3p)
    [[ -s out.wav ]] || { echo "$name failed: $*" >&2; exit 1; }
    printf '  %-18s %8.3f s\n' "$name" "$median"
}

ours() { "$sincere" bounce "$1" out.wav "${@:2}"; }
# More threads would only add to its CPU time.
theirs() { ffmpeg -v error -filter_complex_threads 1 -i "$1" -filter_complex "$2" -c:a pcm_f32le out.wav; }

# The peers' filters are as sharp as the mix window's.
fir='sinc=r=48000:hp=300:lp=3400:hptaps=4095:lptaps=4095:att=140[k];[0][k]afir=gtype=none'
for file in second.wav long.wav hour.wav; do
    echo "Band filter, $(soxi -D "$file" 2> /dev/null | cut -d. -f1) s of stereo"
    race "sincere mix" ours "$file" --band 300:3400 --window mix
    race "sincere whole" ours "$file" --band 300:3400
    race "sox sinc" sox "$file" out.wav sinc -a 140 -n 4095 300-3400
    race "ffmpeg afir" theirs "$file" "$fir"
    race "dd" dd if="$file" of=out.wav bs=256K
done

echo "Denoising, 300 s of stereo"
race "sincere mix" ours long.wav --noise -50 --window mix
race "sincere whole" ours long.wav --noise -50
race "auto, mix" ours long.wav --noise auto --window mix
race "auto, whole" ours long.wav --noise auto
race "voice, whole" ours long.wav --noise voice
race "hum, whole" ours long.wav --hum auto
race "ffmpeg afftdn, tn" theirs long.wav afftdn=tn=1
race "ffmpeg afftdn" theirs long.wav afftdn

echo "Declipping, 12 s of stereo"
race "sincere mix" ours clipped.wav --repair clips --window mix
race "ffmpeg adeclip" theirs clipped.wav adeclip

echo "Clicks, 30 s of stereo"
race "sincere whole" ours clicks.wav --repair clicks
race "ffmpeg adeclick" theirs clicks.wav adeclick
