#!/bin/bash
# Exports a session from Ardour, without a screen, and compares it with a bounce at the same settings.
# Usage: ardour.sh VST3|LV2 SINCERE PLUGINS_FOLDER
set -euo pipefail

format=$1 sincere=$(realpath "$2") plugins=$(realpath "$3")
here=$(dirname "$(realpath "$0")")
seconds=3 ticks_per_second=282240000 largest_error_db=-120

for program in ardour7-lua ardour7-export sox; do
    command -v $program >/dev/null || { echo "Skipped: $program is not installed."; exit 77; }
done

HOME=$(mktemp -d)
trap 'rm -rf "$HOME"' EXIT
cd "$HOME"
unset XDG_CONFIG_HOME XDG_CACHE_HOME DISPLAY
export VST3_PATH=$plugins/VST3 LV2_PATH=$plugins/LV2:$HOME/lv2:/usr/lib/lv2
mkdir -p lv2/test.lv2

# Ardour is talkative, so its output is shown only when it fails.
quietly() {
    timeout 30 "$@" >log 2>&1 || { cat log; return 1; }
}

# Even with no plug-in in the session, Ardour 7.3's export tool fails in about one run out of seven.
export_session() {
    for _ in {1..6}; do
        quietly ardour7-export -b float -o "$HOME/$1-export.wav" "$HOME/$1" test && return
    done
    return 1
}

# compare NAME CONTROL VALUE..., where the control "mark" takes START,END in seconds.
compare() {
    local name=$1 controls='' marked='' options=()
    shift
    while (($# > 0)); do
        if [[ $1 == mark ]]; then
            marked="[$2]"
            tr , '\t' <<<"$2" >marks.txt
            options+=(--missing marks.txt)
        else
            controls+="${controls:+,}\"$1\":\"$2\""
            options+=("--$1" "$2")
        fi
        shift 2
    done

    local state='{"format":"sincere-session","version":1,"sound":{"controls":{'$controls'}},'
    state+='"side-b":false,"marked":['$marked'],"host-clock":"auto","editor-size":[0,0]}'
    quietly ardour7-lua "$here/session.lua" "$format" "$HOME/$name" $((seconds * 48000)) "$state"

    # A script can neither import audio nor set the session's range.
    local sources=("$name"/interchange/*/audiofiles/*.wav)
    sox input.wav "${sources[0]}" remix 1
    sox input.wav "${sources[1]}" remix 2
    local range="<Location id=\"99999\" name=\"session\" start=\"a0\" end=\"a$((seconds * ticks_per_second))\""
    range+=' flags="IsSessionRange" locked="0" timestamp="0" cue="0"/>'
    sed -i "s|<Locations/>|<Locations>$range</Locations>|" "$name/test.ardour"

    # Without the region's fade, the very first samples count too.
    sed -i 's|fade-in-active="1"|fade-in-active="0"|' "$name/test.ardour"

    # Ardour 7.3 deadlocks when it loads a preset into a JUCE VST3, so that state goes into the session's file.
    if [[ $format == VST3 ]]; then
        sed -i -e "s|<chunk>.*</chunk>|<chunk>$(base64 -w0 state.vstpreset)</chunk>|" \
            -e '/<vst3 /,/<\/vst3>/{/<Port /d}' -e '/<Controllable .* parameter=/d' "$name/test.ardour"
    fi
    export_session "$name"
    quietly "$sincere" bounce input.wav "$name-bounce.wav" "${options[@]}"

    local error_db
    error_db=$(sox -V1 -m -v 1 "$name-export.wav" -v -1 "$name-bounce.wav" -n stats 2>&1 | awk '/^Pk lev dB/ { print $4 }')
    echo "$format, $name: the export differs from the bounce by at most $error_db dBFS."
    [[ $error_db == -inf ]] || awk "BEGIN { exit !($error_db < $largest_error_db) }"
}

# The silence at the end keeps the signal clear of the fade that Ardour gives a region.
sox -R -n -r 48000 -c 2 -e float -b 32 input.wav synth $((seconds - 1)) whitenoise pinknoise vol 0.25 pad 0 1
if [[ $format == VST3 ]]; then
    LD_LIBRARY_PATH=/usr/lib/ardour7 quietly /usr/lib/ardour7/ardour-vst3-scanner -f "$VST3_PATH/Sincere.vst3"
fi

compare filter window master carrier 1850 bandwidth 3100
# No latency is a whole number of this carrier's periods, so a wrong clock mixes left and right.
compare demodulate window mix mode demodulate carrier 9973.3 bandwidth 8000 phase 30
# In master most of the signal goes in during the first latency, while Ardour's positions are negative.
compare start window master mode demodulate carrier 9973.3 bandwidth 8000 phase 30
compare mark window master mark 0.75,0.752
compare lowest-cut window mix latency lowest edges minimum carrier 8040 bandwidth 15920
compare lowest-demodulate window mix latency lowest mode demodulate carrier 9973.3 bandwidth 8000 phase 30
compare lowest-mark window mix latency lowest repair-clips on clip-level 0 mark 0.75,0.752
