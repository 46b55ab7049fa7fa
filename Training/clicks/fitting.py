"""What the fits of the two networks share."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.optim.lr_scheduler import OneCycleLR

from .damage import Damage, Take
from .programme import Programme
from .recordings import Audio, Recording
from .sampling import Sampler

RATES_HZ = (8000, 16000, 16000, 22050, 32000, *(44100,) * 13, *(48000,) * 9, 96000, 96000, 192000)
MOST_TAKE_SAMPLES = 200000


@dataclass(frozen=True)
class Curriculum:
    """The length of the takes, the share that has clicks, and the share that is surely a lone speaker."""

    seconds: float
    damaged_share: float
    speech_share: float


def takes(kinds: dict[str, list[Recording]], count: int, curriculum: Curriculum, rng: Sampler) -> Iterator[Take]:
    for _ in range(count):
        rate_hz = rng.one_of(RATES_HZ)
        programme = Programme(kinds, rate_hz, min(int(curriculum.seconds * rate_hz), MOST_TAKE_SAMPLES), rng)
        take = Damage(programme).take(rng.chance(curriculum.damaged_share), rng.chance(curriculum.speech_share))
        take.damaged = take.damaged[: rng.one_of((1, 2))]
        yield take


def descend(network: nn.Module, steps: int, rate: float, decay: float, loss_of_batch: Callable[[], Tensor]) -> None:
    """Muon for the matrices and AdamW for the rest, at a learning rate that rises and then falls to nothing."""
    matrices = [part for part in network.parameters() if part.squeeze().ndim == 2]
    vectors = [part for part in network.parameters() if part.squeeze().ndim < 2]
    optimisers = (
        torch.optim.Muon(matrices, rate, weight_decay=decay, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(vectors, rate, weight_decay=decay, fused=True),
    )
    schedules = [
        OneCycleLR(optimiser, rate, steps, pct_start=0.05, anneal_strategy="linear", cycle_momentum=False)
        for optimiser in optimisers
    ]
    total = 0.0
    for step in range(1, steps + 1):
        loss = loss_of_batch()
        network.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            schedule.step()
        total += loss.item()
        if step % 1000 == 0:
            print(f"{type(network).__name__}, step {step}: loss {total / 1000:.4f}", flush=True)
            total = 0.0


def draws(weights: Audio, batch: int, steps: int, rng: Sampler) -> Iterator[NDArray[np.int64]]:
    shares = weights.astype(float)
    return iter(rng.generator.choice(len(shares), (steps, batch), p=shares / shares.sum()))
