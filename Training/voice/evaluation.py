"""Measures the network on speakers and noises that were kept out of training."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from pesq import pesq

from .corpus import Signal
from .fitting import Stream
from .network import Network
from .scenes import RATE_HZ, Scenes
from .spectra import LONG

TRIAL_SAMPLES = 256 * LONG.hop


def si_sdr_db(clean: Signal, estimate: Signal) -> float:
    target = clean * (clean @ estimate) / (clean @ clean)
    return float(10 * np.log10(target @ target / np.square(estimate - target).sum()))


def trials(corpus: Path, count: int) -> tuple[Signal, Signal]:
    scenes = Scenes(corpus, TRIAL_SAMPLES, seed=0, held_out=True)
    clean, noisy = np.stack([scenes.trial() for _ in range(count)], 1)
    return clean, noisy


def report(network: Network, corpus: Path, windows: Sequence[str], count: int = 100) -> None:
    clean, noisy = trials(corpus, count)
    with torch.no_grad():
        results = Stream(network, count).estimates(torch.from_numpy(noisy), torch.full([count], RATE_HZ / 2), windows)
    estimates = (result.numpy() for result in results)
    for name, clips in zip(("input", *windows), (noisy[:, : -LONG.hop], *estimates), strict=True):
        pairs = zip(clean[:, : -LONG.hop], clips, strict=True)
        quality, fidelity = np.mean([(pesq(RATE_HZ, *pair, "wb"), si_sdr_db(*pair)) for pair in pairs], 0)
        print(f"{name}: PESQ {quality:.3f}, SI-SDR {fidelity:.2f} dB")
