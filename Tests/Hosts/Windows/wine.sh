#!/usr/bin/env bash
# Uses the Windows command line under Wine, for what differs there: names, wildcards, pipes and Ctrl-C.
# Usage: wine.sh sincere.exe
set -euo pipefail
export LC_ALL=C.UTF-8
program=$(realpath "$1")
guitar=$(realpath "$(dirname "$0")/../../../Resources/Demo/guitar.flac")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "Failed at line $LINENO" >&2' ERR
cd "$scratch"

same_audio() {
    cmp <(sox "$1" -t s32 -) <(sox "$2" -t s32 -)
}

echo "Accented and CJK names"
mkdir séance
sox "$guitar" -b 24 séance/café.wav trim 0 1
sox "$guitar" -b 24 séance/録音.wav trim 1 1
printf '0.5\t0.501\n' > 표시.txt
wine "$program" bounce séance/café.wav 結果.wav --report 報告.json --plot 図.png
same_audio séance/café.wav 結果.wav
grep -q 'café.wav' 報告.json
[[ -s 図.png ]]
wine "$program" bounce séance/録音.wav réparé.flac --missing 표시.txt
[[ -s réparé.flac ]]
grep -q 'absent-音.wav' <(wine "$program" bounce absent-音.wav out.wav 2>&1)
seq 40 | awk '{ print $1 "," sin ($1 / 3) }' > série.csv
wine "$program" series série.csv 系列.csv
[[ -s 系列.csv ]]

echo "Wildcards, which on Windows the program expands"
wine "$program" bounce 'séance\*.wav' --out-dir sortie
same_audio séance/café.wav sortie/café.wav
same_audio séance/録音.wav sortie/録音.wav

echo "Pipes"
sox séance/café.wav -t wav - | wine "$program" bounce - - | cat > piped.wav
same_audio séance/café.wav piped.wav

echo "Ctrl-C"
mkdir interrupted
sox "$guitar" -b 24 long.wav repeat 30 gain 20 2> /dev/null
set -m # Without job control, a job in the background ignores interrupts.
wine "$program" bounce long.wav interrupted/out.wav --repair clips --window mix &
until [[ -n $(find interrupted -type f -size +0) ]]; do
    kill -0 $!
    sleep 0.1
done
kill -INT $!
if wait $!; then false; fi
[[ -z $(ls -A interrupted) ]]
