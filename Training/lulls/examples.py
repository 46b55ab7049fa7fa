"""The lulls that the engine finds in the takes, each with the right answer."""

import ctypes
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from floor.recordings import Signal

from .takes import Take

MOST_LULLS = 4000

# A lull is a dropout if its edges can be widened to the dropout's, and it takes in little else.
WIDEST_MARGIN_MS, MOST_EXCESS_MS = 4, 8


@dataclass(frozen=True)
class Examples:
    features: Signal
    is_dropout: NDArray[np.bool_]

    # How much sooner the dropout starts, and how much later it ends.
    margins_ms: Signal
    kinds: NDArray[np.str_]

    # The RMS just before the lull, over that of its take.
    loudness: Signal


def find_lulls(library: ctypes.CDLL, take: Take) -> tuple[NDArray[np.int64], Signal]:
    ranges = np.zeros((MOST_LULLS, 2), np.int64)
    features = np.zeros((MOST_LULLS, library.lullFeatureCount()), np.float32)
    samples = np.ascontiguousarray(take.samples)
    count = library.findLulls(
        ctypes.c_double(take.rate_hz), samples.ctypes, len(samples), MOST_LULLS, ranges.ctypes, features.ctypes
    )
    return ranges[:count], features[:count]


def make_examples(library_path: Path, takes: Iterable[Take]) -> Examples:
    library, parts = ctypes.CDLL(str(library_path)), []
    for take in takes:
        ranges, features = find_lulls(library, take)
        dropouts = np.array([*take.dropouts, (-take.rate_hz, -take.rate_hz)])
        nearest = dropouts[np.abs(ranges.mean(1)[:, None] - dropouts.mean(1)).argmin(1)]
        margins_ms = ((ranges - nearest) * [1000, -1000] / take.rate_hz).astype(np.float32)
        overlaps = (ranges[:, 0] < nearest[:, 1]) & (nearest[:, 0] < ranges[:, 1])
        is_dropout = overlaps & (margins_ms.max(1) < WIDEST_MARGIN_MS) & (margins_ms.sum(1) > -MOST_EXCESS_MS)
        before = take.samples[ranges[:, :1] - np.arange(take.rate_hz // 100)]
        kinds = np.where(overlaps, "damaged", take.kind)
        parts.append((features, is_dropout, margins_ms, kinds, before.std(1) / take.samples.std()))
    return Examples(*(np.concatenate(column) for column in zip(*parts, strict=True)))
