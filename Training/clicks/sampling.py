"""Random choices and small filters that the programme and the damage share."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from scipy import signal

from .recordings import Audio

Item = TypeVar("Item")


class Sampler:
    def __init__(self, seed: int) -> None:
        self.generator = np.random.default_rng(seed)

    def between(self, low: float, high: float) -> float:
        return float(self.generator.uniform(low, high))

    def log_between(self, low: float, high: float) -> float:
        return float(low * (high / low) ** self.generator.random())

    def chance(self, share: float) -> bool:
        return bool(self.generator.random() < share)

    def one_of(self, items: Sequence[Item]) -> Item:
        return items[int(self.generator.integers(len(items)))]

    def noise(self, *shape: int) -> Audio:
        return self.generator.standard_normal(shape, np.float32)


def peak_of(audio: Audio) -> float:
    return max(float(np.abs(audio).max()), 1e-9)


def two_poles(kind: str, cycles_per_sample: float, quality: float) -> list[float]:
    """One second-order section: low, high or band."""
    angle = 2 * np.pi * min(cycles_per_sample, 0.47)
    cosine, width = np.cos(angle), np.sin(angle) / (2 * quality)
    zeros = {
        "low": np.array([1, 2, 1]) * (1 - cosine) / 2,
        "high": np.array([1, -2, 1]) * (1 + cosine) / 2,
        "band": np.array([1, 0, -1]) * width,
    }[kind]
    return list(np.r_[zeros, 1 + width, -2 * cosine, 1 - width] / (1 + width))


def filtered(audio: Audio, *sections: list[float]) -> Audio:
    return signal.sosfilt(np.array(sections), audio).astype(np.float32)
