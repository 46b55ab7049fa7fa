"""Mixes programme and noise into scenes, and keeps of each what the network sees and what it is judged by."""

import ctypes
from dataclasses import dataclass, fields
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import fft, ndimage
from torch import Tensor

from .recordings import Recording, Signal
from .sounds import Sounds

FEATURES, BANDS_PER_VECTOR = 29, 16

# Each band is judged at its strongest line and at a few bins drawn from the rest. A line is two bins wide.
PROBES, LINE_BINS = 4, 2

# Rates, lengths in frames, and shares. Longer scenes teach it to follow a new take and to hold a covered floor.
SCENES = (
    (48000, 127, 0.46),
    (48000, 191, 0.13),
    (48000, 383, 0.05),
    (32000, 127, 0.05),
    (32000, 191, 0.03),
    (16000, 127, 0.12),
    (16000, 191, 0.08),
    (16000, 383, 0.03),
    (8000, 127, 0.05),
)


def smoothed(levels: Signal, frames: int) -> Signal:
    mean: Signal = ndimage.convolve1d(levels, np.full(frames, 1 / frames), axis=0)
    return mean


@dataclass
class Examples:
    """Scenes at one rate and of one length. The axes are frame, scene, band, and then feature or probe."""

    ages: Tensor
    features: Tensor
    references: Tensor

    # Spectral levels at the probes. The noise's is smoothed, as the denoiser's evidence is.
    signal: Tensor
    noise: Tensor
    lines: Tensor

    # Each probe's place in bands, between their centres, and how many bins it stands for. They hold for all frames.
    places: Tensor
    weights: Tensor

    @staticmethod
    def joined(parts: list["Examples"]) -> "Examples":
        return Examples(*(torch.cat([getattr(part, field.name) for part in parts], 1) for field in fields(Examples)))

    def chosen(self, scenes: Tensor) -> "Examples":
        return Examples(*(getattr(self, field.name)[:, scenes].float() for field in fields(Examples)))


class ExampleMaker:
    def __init__(
        self, library: Path, kinds: dict[str, list[Recording]], rate_hz: int, frames: int, random: np.random.Generator
    ) -> None:
        self.engine = ctypes.CDLL(str(library.resolve()))
        edges = np.zeros(64, np.int32)
        self.edges = edges[: self.engine.floorBands(ctypes.c_double(rate_hz), edges.ctypes) + 1]
        self.frames, self.hop, self.random = frames, int(self.edges[-1]) - 1, random
        self.sounds = Sounds(kinds, rate_hz, (frames + 1) * self.hop, random)
        taper = np.sin(np.pi * (np.arange(2 * self.hop) + 0.5) / (2 * self.hop)) ** 2
        self.taper = (taper / np.linalg.norm(taper)).astype(np.float32)

    def programme(self) -> tuple[Signal, bool]:
        sounds, is_speech = self.sounds, self.sounds.chance(0.28)
        sound = sounds.speech() if is_speech else sounds.music()
        if sounds.chance(0.2):
            start = self.random.uniform(-1, sounds.seconds[-1]) if sounds.chance(0.5) else -0.3
            half = self.random.uniform(0.3, 1.3)
            sound *= np.clip((np.abs(sounds.seconds - start - half) - half) / sounds.log_uniform(0.01, 1), 0, 1)
        if sounds.chance(0.05):
            sound += np.float32(sounds.log_uniform(0.01, 1))
        return sound, is_speech

    def noise_gain(self, is_speech: bool) -> np.float32:
        lowest_db, highest_db = ((200, 200), (50, 75), (22, 45), (2, 22))[
            self.random.choice(4, p=[0.1, 0.05, 0.2, 0.65] if is_speech else [0.27, 0.08, 0.15, 0.5])
        ]
        return np.float32(10 ** (-self.random.uniform(lowest_db, highest_db) / 20))

    def scene(self) -> tuple[Signal, Signal, list[tuple[slice, bool]]]:
        """The programme, the noise, and for each of one or two takes its frames and whether it is speech."""
        sounds = self.sounds
        cuts = (
            [int(self.random.integers(20, self.frames // 2))]
            if sounds.chance(0.25 if self.frames < 128 else 0.6)
            else []
        )
        signal, noise, takes = np.zeros(sounds.length, np.float32), np.zeros(sounds.length, np.float32), []
        sound, is_speech = self.programme()
        gain = np.float32(0.05)
        for first, end in pairwise([0, *cuts, self.frames + 1]):
            if first > 0 and sounds.chance(0.7):
                sound, is_speech = self.programme()
                gain *= np.float32(10 ** self.random.normal(0.2, 0.5))
            take = slice(first * self.hop, end * self.hop)
            noise_gain = self.noise_gain(is_speech)
            if noise_gain > 1e-5:
                noise[take] = gain * noise_gain * sounds.noise()[take]
            if noise_gain < 0.05 or sounds.chance(0.88):
                signal[take] = gain * sound[take]
            takes.append((slice(first, end), is_speech))
        if cuts and sounds.chance(0.2):
            faint = slice(0, cuts[0] * self.hop)
            signal[faint], noise[faint] = 0, np.float32(sounds.log_uniform(3e-5, 3e-3)) * sounds.noise()[faint]
        if sounds.chance(0.05):
            fade = np.minimum(1, sounds.seconds / sounds.log_uniform(0.05, 1)).astype(np.float32)
            signal, noise = fade * signal, fade * noise
        return signal, noise, takes

    def levels_at(self, samples: Signal, bins: NDArray[np.int64]) -> Signal:
        frames = np.lib.stride_tricks.sliding_window_view(samples, 2 * self.hop)[:: self.hop]
        levels: Signal = np.abs(fft.rfft(frames * self.taper)[:, bins]) ** 2
        return levels

    def probes(self, line_levels: Signal) -> tuple[NDArray[np.int64], Signal]:
        bins, weights = [], []
        for first, end in pairwise(self.edges.tolist()):
            line = int(first + np.argmax(line_levels[first:end]))
            others = [
                other
                for other in self.random.integers(first, end, 40).tolist()
                if abs(other - line) > (end - first > 4)
            ]
            line_weight = min(LINE_BINS, (end - first) / 2)
            bins.append([line, *others[: PROBES - 1]])
            weights.append([line_weight, *[(end - first - line_weight) / (PROBES - 1)] * (PROBES - 1)])
        return np.array(bins), np.array(weights, np.float32)

    def example(self) -> Examples:
        signal, noise, takes = self.scene()
        bands = len(self.edges) - 1
        padded = -(-bands // BANDS_PER_VECTOR) * BANDS_PER_VECTOR
        ages, mix = np.empty(self.frames, np.int32), signal + noise
        rows, references, lines = (
            np.empty((self.frames, *shape), np.float32) for shape in ((FEATURES, padded), (padded,), (self.hop + 1,))
        )
        self.engine.floorFeatures(
            ctypes.c_double(self.sounds.rate_hz),
            mix.ctypes,
            self.frames,
            ages.ctypes,
            rows.ctypes,
            references.ctypes,
            lines.ctypes,
        )

        bins, weights = self.probes(lines[8:].sum(axis=0))
        signal_levels, noise_levels = self.levels_at(signal, bins), self.levels_at(noise, bins)
        for take, is_speech in takes:
            noise_levels[take] = smoothed(noise_levels[take], 21)

            # The floor that a voice was recorded with may go too.
            if is_speech:
                own = 2 * np.percentile(smoothed(signal_levels[take], 4), 10, axis=0)
                signal_levels[take] = np.maximum(signal_levels[take] - own, 0)

        places = np.interp(bins, (self.edges[:-1] + self.edges[1:] - 1) / 2, np.arange(bands))
        values = (
            torch.tensor(ages, dtype=torch.int16),
            torch.tensor(rows[..., :bands].transpose(0, 2, 1), dtype=torch.float16),
            torch.tensor(references[:, :bands]),
            *(torch.tensor(levels, dtype=torch.bfloat16) for levels in (signal_levels, noise_levels, lines[:, bins])),
            *(torch.tensor(fixed[None], dtype=torch.float32) for fixed in (places, weights)),
        )
        return Examples(*(value[:, None] for value in values))


def make_examples(library: Path, kinds: dict[str, list[Recording]], scenes: int, seed: int) -> list[Examples]:
    random, groups = np.random.default_rng(seed), []
    for rate_hz, frames, share in SCENES:
        maker = ExampleMaker(library, kinds, rate_hz, frames, random)
        groups.append(Examples.joined([maker.example() for _ in range(int(share * scenes))]))
    return groups
