#!/bin/bash
# Runs the real app on a virtual screen and a JACK server of its own. Of two tones at its input, only the one inside
# the band must come out and be recorded.
# Usage: live.sh SINCERE_APP
set -euo pipefail

app=$(realpath "$1")
for program in Xvfb xdotool jackd jack_lsp jack_metro jack_connect jack_rec sox; do
    command -v $program >/dev/null || { echo "Skipped: $program is not installed."; exit 77; }
done

HOME=$(mktemp -d)
cd "$HOME"
export XDG_CONFIG_HOME=$HOME JACK_DEFAULT_SERVER=sincere-test-$$ JACK_NO_START_SERVER=1 JACK_NO_AUDIO_RESERVATION=1

started=()
start() {
    "$@" >>log 2>&1 &
    started=("$!" "${started[@]}")
}

finish() {
    for process in "${started[@]}"; do
        kill "$process" 2>/dev/null || continue
        wait "$process" || true
    done
    rm -rf "$HOME"
}
trap finish EXIT

fail() {
    cat log
    echo "Failed: $1"
    exit 1
}

eventually() {
    for _ in {1..150}; do
        "$@" >/dev/null 2>&1 && return
        sleep 0.2
    done
    fail "timed out on: $*"
}

# level FILE LOW-HIGH: the RMS of that band of the first channel, in whole dBFS.
level() {
    sox -V1 "$1" -n remix 1 sinc -t 200 "$2" stats 2>&1 | awk '/^RMS lev dB/ { printf "%.0f", $4 == "-inf" ? -300 : $4 }'
}

listen() {
    jack_rec -f "$1" -d 2 -b 32 -B 262144 "$2" >>log 2>&1
}

press() {
    xdotool search --onlyvisible --name '^Sincere$' windowfocus --sync sleep 0.3 key --window 0 "$1" sleep 1 || fail "the window has gone"
}

check_tones() {
    local kept removed
    kept=$(level "$1" 700-1300) removed=$(level "$1" 5700-6300)
    echo "$1: 1 kHz at $kept dB (expected $expected_db), 6 kHz at $removed dB."
    ((kept >= expected_db - 1 && kept <= expected_db + 1 && removed < kept - 40)) || fail "$1 is not the filtered input"
}

mkdir Sincere
cat >Sincere/app.settings <<END
<PROPERTIES>
  <VALUE name="audioSetup">
    <DEVICESETUP deviceType="JACK" audioOutputDeviceName="system" audioInputDeviceName="system"/>
  </VALUE>
  <VALUE name="recordingFolder" val="$HOME/recordings"/>
  <VALUE name="session" val='{"format":"sincere-session","version":1,"side-b":false,"marked":[],"host-clock":"auto",
    "editor-size":[0,0],"sound":{"controls":{"window":"live","bandwidth":6000,"gain":-6}}}'/>
</PROPERTIES>
END

start Xvfb -displayfd 3 -screen 0 1280x900x24 -noreset -nolisten tcp 3>display
start jackd -n "$JACK_DEFAULT_SERVER" -r -S -d dummy -r 48000 -p 1024
eventually test -s display
eventually jack_lsp
DISPLAY=:$(<display)
export DISPLAY

start "$app"
app_process=$!
for hz in 1000 6000; do
    start jack_metro -n "tone$hz" -b 120 -f $hz -A 0.25 -D 400 -a 10 -d 10
    eventually jack_connect "tone$hz:120_bpm" Sincere:in_1
done
eventually xdotool search --onlyvisible --name '^Sincere$'

listen input.wav tone1000:120_bpm
expected_db=$(($(level input.wav 700-1300) - 6))

listen muted.wav Sincere:out_1
(($(level muted.wav 700-1300) < -150)) || fail "the app did not start muted"

press m
press r
listen output.wav Sincere:out_1
check_tones output.wav

# Sincere adds the 10 ms or less of `live`, and 1 ms for its peak guard.
capture_latency() {
    jack_lsp -l "$1" | awk '/capture latency/ { print $7 }'
}
added=$(($(capture_latency Sincere:out_1) - $(capture_latency system:capture_1)))
echo "JACK is told of $added samples of latency."
((added > 48 && added <= 528)) || fail "the latency was not reported"

# Quitting in the middle of a recording must complete it.
kill "$app_process"
wait "$app_process" || fail "the app did not quit cleanly"
check_tones recordings/*.wav
