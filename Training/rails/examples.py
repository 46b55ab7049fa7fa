"""Keeps of each scene what the network sees, and what it should have said."""

import ctypes
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from .scenes import Scene

FEATURES, MOST_TOPS = 31, 32

# The verdicts of one scene are much alike, and steady sounds have far more of them than speech has.
MOST_EXAMPLES = 20

# A set with fewer clipped tops than this may be judged either way. So may a rail that is too ragged to repair.
FEWEST_CLIPPED_TOPS, WIDEST_SPREAD = 3, 0.13

# The rail is wanted for the audio from this long before a verdict until this long after it.
BEFORE_SECONDS, AFTER_SECONDS = 0.3, 0.15


@dataclass
class Examples:
    """For each verdict: the features, which tops exist, whether the scene was clipped, and the rail's level and spread
    as shares of the fitted level. Those two are NaN where nothing was clipped near."""

    features: Tensor
    present: Tensor
    is_clipped: Tensor
    rails: Tensor


def examples_of(library: ctypes.CDLL, scene: Scene, side: int) -> Examples:
    samples = np.ascontiguousarray(side * scene.samples, np.float32)
    most = 40 * len(samples) // scene.rate_hz + 2
    fits, features = np.zeros((most, 3), np.float32), np.zeros((most, MOST_TOPS, FEATURES), np.float32)
    positions, integrals = np.full((most, MOST_TOPS), -1, np.int32), np.zeros_like(samples)
    count = library.railFeatures(
        ctypes.c_double(scene.rate_hz),
        samples.ctypes,
        len(samples),
        fits.ctypes,
        features.ctypes,
        positions.ctypes,
        integrals.ctypes,
    )

    cut = np.flatnonzero(scene.cut == side)
    clipped_tops = ((scene.cut[positions[:count]] == side) & (positions[:count] >= 0)).sum(1)
    rails = np.full((count, 2), np.nan, np.float32)
    for index in np.flatnonzero(clipped_tops >= FEWEST_CLIPPED_TOPS):
        position, level, droop = fits[index]
        first, end = np.searchsorted(cut, position + scene.rate_hz * np.array([-BEFORE_SECONDS, AFTER_SECONDS]))
        if end > first + 10:
            near = cut[first : end : 1 + (end - first) // 1000]
            heights = (samples[near] + droop * integrals[near]) / level
            rails[index] = heights.mean(), heights.std()

    is_clipped = clipped_tops >= FEWEST_CLIPPED_TOPS
    kept = np.flatnonzero((clipped_tops == 0) | (is_clipped & ~(rails[:, 1] > WIDEST_SPREAD)))
    kept = kept[np.arange(len(kept)) * MOST_EXAMPLES % max(len(kept), MOST_EXAMPLES) < MOST_EXAMPLES]
    parts = features[kept].astype(np.float16), positions[kept] >= 0, is_clipped[kept], rails[kept]
    return Examples(*map(torch.from_numpy, parts))


def make_examples(library: Path, scenes: list[Scene]) -> list[Examples]:
    loaded = ctypes.CDLL(str(library))
    return [examples_of(loaded, scene, side) for scene in scenes for side in (1, -1)]


def joined(examples: list[Examples]) -> Examples:
    return Examples(*(torch.cat(parts) for parts in zip(*(vars(one).values() for one in examples), strict=True)))
