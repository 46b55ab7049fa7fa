#!/usr/bin/env bash
# Compares builds of EngineBenchmark: the first one's percent of a core, and each other's CPU time over the first one's.
# They take turns at each feature, so that a change in the machine's load falls on all, and each keeps its best round.
# Usage: [ROUNDS=3] [ONLY=PATTERN] compare.sh PROGRAM PROGRAM...      A .exe runs under Wine.
set -euo pipefail
recording=$(dirname "$0")/../../../Resources/Demo/guitar.flac

"$1" "$recording" | grep -E "${ONLY:-.}" | while read -r feature; do
    for ((round = 0; round < ${ROUNDS:-3}; ++round)); do
        for program in "$@"; do
            [[ $program == *.exe ]] && runner=(wine) || runner=()
            "${runner[@]}" "$program" "$recording" "$feature" < /dev/null | tr -d '\r'
        done
    done | awk -v feature="$feature" -v programs=$# '
        { for (w = 1; w <= 2; ++w) if (NR <= programs || $w < best[w, (NR - 1) % programs]) best[w, (NR - 1) % programs] = $w }
        END {
            printf "%-21s", feature
            for (w = 1; w <= 2; ++w) {
                printf "   %s %7.3f%%", w == 1 ? "live" : "mix", best[w, 0]
                for (p = 1; p < programs; ++p) printf " %5.2f", best[w, p] / best[w, 0]
            }
            print ""
        }'
done
