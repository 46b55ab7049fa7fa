#!/usr/bin/env bash
# Races default bounces against ffmpeg, file to file, and sees how they grow with the job. Each time is a median.
# It needs ffmpeg, GNU time, an idle machine and 3 GB of temporary space. Any long recording of a full mix will do.
# Usage: Tests/Benchmarks/bounce.sh [RECORDING [race|features|growth]]
set -euo pipefail
root=$(dirname "$0")/../..
sincere=$(realpath "${SINCERE:-$root/build/bin/sincere}")
recording=$(realpath "${1:-$root/Resources/Demo/guitar.flac}")
parts=${2:-race features growth}
runs=${RUNS:-5}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Usage: derive SOURCE SECONDS NAME [FILTER]. Stereo float at 48 kHz, looped if need be.
derive() {
    ffmpeg -v error -stream_loop -1 -i "$1" -t "$2" -af "aresample=48000,aformat=flt:channel_layouts=stereo,${4:-anull}" \
        -c:a pcm_f32le "$3"
}

# The level that this share of the first minute's samples exceed.
level_exceeded_by() {
    ffmpeg -v error -i long.wav -t 60 -f f32le - | od -An -v -f -w388 | awk '{ print $1 < 0 ? -$1 : $1 }' | sort -gr |
        awk -v share="$1" '{ level[NR] = $1 } END { print level[int(share * NR)] }'
}

# Usage: clipping SHARE, as a filter
clipping() {
    local level
    level=$(level_exceeded_by "$1")
    echo "aeval='clip(val(ch),-$level,$level)':c=same"
}

# Usage: ticks PER_SECOND, as a filter
ticks() {
    echo "aeval='val(ch)+0.3*lt(random(0),$1/48000)':c=same"
}

# Sets clock and cpu, in seconds, and megabytes.
measure() {
    local times=() run
    for ((run = 0; run < runs; ++run)); do
        rm -rf out.wav out
        mkdir out
        TIMEFORMAT='%3R %3U %3S'
        { time command time -f %M -o memory.txt "$@" > /dev/null 2> errors.txt < /dev/null; } 2> time.txt ||
            { cat errors.txt >&2; exit 1; }
        times+=("$(< time.txt)")
    done
    median() { sort -g | sed -n "$(((runs + 1) / 2))p"; }
    clock=$(printf '%s\n' "${times[@]}" | awk '{ print $1 }' | median)
    cpu=$(printf '%s\n' "${times[@]}" | awk '{ print $2 + $3 }' | median)
    megabytes=$(($(< memory.txt) / 1024))
}

# Usage: race NAME FILE FILTER OPTION...
race() {
    measure "$sincere" bounce "$2" out.wav "${@:4}"
    local our_clock=$clock our_cpu=$cpu their_clock
    measure ffmpeg -i "$2" -filter_complex "$3" -c:a pcm_f32le out.wav
    their_clock=$clock
    measure ffmpeg -filter_complex_threads 1 -i "$2" -filter_complex "$3" -c:a pcm_f32le out.wav
    printf '%-28s %8.3f %8.3f %8.3f %8.3f\n' "$1" "$our_clock" "$their_clock" "$our_cpu" "$cpu"
}

# Usage: alone NAME ARGUMENT...
alone() {
    measure "$sincere" "${@:2}"
    printf '%-28s %8.3f %8.3f %8d\n' "$1" "$clock" "$cpu" "$megabytes"
}

derive "$recording" 300 long.wav
derive long.wav 30 short.wav
derive long.wav 30 clicks.wav "$(ticks 5)"

if [[ $parts == *race* ]]; then
    derive long.wav 2 brief.wav
    derive long.wav 30 grazed.wav "$(clipping 0.001)"
    derive long.wav 30 clipped.wav "$(clipping 0.02)"
    derive long.wav 3 crushed.wav "$(clipping 0.2)"
    derive clicks.wav 2 brief-clicks.wav
    ffmpeg -v error -i long.wav -ac 1 -c:a pcm_f32le long-mono.wav
    printf '%-28s %8s %8s %8s %8s\n' Seconds clock ffmpeg CPU "1 thread"

    # Its filter is as sharp as that of the mix window, which is seven times blunter than the default's.
    fir='sinc=r=48000:hp=300:lp=3400:hptaps=4095:lptaps=4095:att=140[k];[0][k]afir=gtype=none'
    race "Filter, 2 s" brief.wav "$fir" --band 300:3400
    race "Filter, 5 min" long.wav "$fir" --band 300:3400
    race "Denoise, auto, 2 s" brief.wav afftdn=tn=1 --noise auto
    race "Denoise, auto, 5 min" long.wav afftdn=tn=1 --noise auto
    race "Denoise, auto, 5 min, mono" long-mono.wav afftdn=tn=1 --noise auto
    race "Denoise, a level, 5 min" long.wav afftdn --noise -50
    race "Declip, 0.1%, 30 s" grazed.wav adeclip --repair clips
    race "Declip, 2%, 30 s" clipped.wav adeclip --repair clips
    race "Declip, 20%, 3 s" crushed.wav adeclip --repair clips
    race "Declick, 2 s" brief-clicks.wav adeclick --repair clicks
    race "Declick, 30 s" clicks.wav adeclick --repair clicks
fi

printf '\n%-28s %8s %8s %8s\n' "" clock CPU MB
if [[ $parts == *features* ]]; then
    alone "Voice, 5 min" bounce long.wav out.wav --noise voice
    alone "Hum, 5 min" bounce long.wav out.wav --hum auto
    alone "Inspect, 5 min" inspect long.wav
fi

if [[ $parts == *growth* ]]; then
    chain=(--repair all --noise auto)
    derive long.wav 3000 longer.wav
    derive long.wav 30 crackle.wav "$(ticks 50)"
    ffmpeg -v error -i short.wav -ac 1 -c:a pcm_f32le mono.wav
    ffmpeg -v error -i mono.wav -filter_complex "asplit=10,amerge=10" -c:a pcm_f32le ten.wav
    mkdir takes
    for take in {1..20}; do ln short.wav "takes/$take.wav"; done

    alone "5 min" bounce long.wav out.wav "${chain[@]}"
    runs=1 alone "50 min" bounce longer.wav out.wav "${chain[@]}"
    alone "1 channel" bounce mono.wav out.wav "${chain[@]}"
    alone "10 channels" bounce ten.wav out.wav "${chain[@]}"
    alone "2 files" bounce takes/[12].wav --out-dir out "${chain[@]}"
    runs=1 alone "20 files" bounce takes/*.wav --out-dir out "${chain[@]}"
    alone "5 clicks a second" bounce clicks.wav out.wav --repair clicks
    alone "50 clicks a second" bounce crackle.wav out.wav --repair clicks
fi
