"""Fits the network that estimates a suspect's noise."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import ndimage
from torch import Tensor

from .damage import Take
from .engine import LIVE, MIX, POINTS, TAPS, Answers, Engine
from .fitting import Curriculum, descend, draws, takes
from .networks import Classifier, Estimator, weights_of
from .recordings import Audio, Recording
from .sampling import Sampler

# What a suspect looks like depends on the earlier answers, so each round collects under the last one's network.
# Takes, steps and the learning rate:
ROUNDS = ((300, 1500, 5e-3), (900, 3000, 5e-3), (6500, 45000, 3e-3))
CURRICULUM = Curriculum(seconds=2.2, damaged_share=1, speech_share=0)
BATCH, WEIGHT_DECAY, PRETRAINING_STEPS, PRETRAINING_RATE = 48, 0.02, 500, 0.01

# Dense crackle must not outvote the rare click.
MOST_EXAMPLES_PER_TAKE = 100

# Click's bounds on a log precision, and a little over that at which it takes a sample as clean. Each noisy point
# costs this much, so that clean samples stay exact.
LEAST_LOG_PRECISION, MOST_LOG_PRECISION, SILENT_LOG_PRECISION = -22, 14, 4.7
COST_PER_NOISY_POINT = 0.0025

# The engine gives no gradient beyond its bounds, so this brings a log precision back.
COST_PER_SQUARED_OVERSHOOT = 1e-4

# An error counts as none below these shares of the energy of the take's mean click, and of its own click.
FLOOR_OVER_MEAN_CLICK, FLOOR_OVER_OWN_CLICK = 0.001, 0.0002


def estimated(estimator: Estimator, suspects: NDArray[Any], traces: NDArray[np.float16]) -> Tensor:
    features, points = torch.tensor(suspects["features"].copy()), torch.tensor(suspects["points"].copy())
    return estimator(torch.from_numpy(traces).float(), features, points)


def true_shapes(record: Audio, stride: int) -> Audio:
    """The log precisions that the noise itself shows."""
    length = (len(record) - 3 * TAPS) // 2
    noise = np.zeros(POINTS + 2, np.float32)
    noise[2 : 2 + length // stride] = record[2 * TAPS + length : -TAPS : stride]
    powers = np.array([noise[2:], np.diff(noise)[1:], np.diff(noise, 2)]) ** 2 * (record[:TAPS] @ record[:TAPS])
    return -np.log(2 * ndimage.uniform_filter1d(powers, 3).T.clip(min=0) + np.exp(-SILENT_LOG_PRECISION))


@dataclass
class NoiseExamples:
    """Suspects in damaged takes, with the noise that was really there."""

    suspects: list[NDArray[Any]] = field(default_factory=list)
    traces: list[NDArray[np.float16]] = field(default_factory=list)
    records: list[Audio] = field(default_factory=list)
    floors: list[Audio] = field(default_factory=list)
    weights: list[Audio] = field(default_factory=list)

    def add(self, engine: Engine, take: Take, weights: Audio, answers: Answers, rng: Sampler) -> None:
        run = engine.run(take, rng.one_of((LIVE, MIX, MIX)), weights, answers, with_examples=True)
        energies = run.suspects["noise_energy"].astype(float)
        if not energies.any():
            return

        # What is left of a take's largest clicks decides its SNR, so those are kept and drawn more often.
        sizes = (energies / energies.mean() + 0.1) ** 0.35
        chosen = np.argsort(-sizes * rng.generator.random(len(sizes)) ** 0.5)[:MOST_EXAMPLES_PER_TAKE]
        suspects, examples = run.suspects[chosen], run.examples[chosen]
        floors = FLOOR_OVER_MEAN_CLICK * energies.mean() + FLOOR_OVER_OWN_CLICK * energies[chosen]
        self.suspects.append(suspects)
        self.traces.append(examples["traces"].astype(np.float16))
        self.floors.append((floors / suspects["usual_error"] + 1).clip(max=1e20).astype(np.float32))
        self.weights.append(sizes[chosen] / np.sqrt(len(chosen) + 10))
        for suspect, example in zip(suspects, examples, strict=True):
            length = int(suspect["points"] * suspect["stride"])
            parts = (example["filter"], example["errors"][:length], example["noise"][: length + 2 * TAPS])
            self.records.append(np.concatenate(parts))

    def pretrain(self, estimator: Estimator, steps: int, rng: Sampler) -> None:
        """A start. From none, every change to the audio does harm at first, and the network learns to make none."""
        suspects, traces = map(np.concatenate, (self.suspects, self.traces))
        batches = draws(np.concatenate(self.weights), BATCH, steps, rng)

        def loss_of_batch() -> Tensor:
            batch = next(batches)
            wanted = np.array([true_shapes(self.records[index], int(suspects["stride"][index])) for index in batch])
            misses = estimated(estimator, suspects[batch], traces[batch]) - torch.from_numpy(wanted)
            return misses.square().mean()

        descend(estimator, steps, PRETRAINING_RATE, WEIGHT_DECAY, loss_of_batch)

    def fit(self, estimator: Estimator, engine: Engine, steps: int, rate: float, rng: Sampler) -> None:
        suspects, traces, floors = map(np.concatenate, (self.suspects, self.traces, self.floors))
        batches = draws(np.concatenate(self.weights), BATCH, steps, rng)

        def loss_of_batch() -> Tensor:
            batch = next(batches)
            chosen = suspects[batch]
            points, free = torch.tensor(chosen["points"].copy()), estimated(estimator, chosen, traces[batch])
            shapes = free.clamp(LEAST_LOG_PRECISION, MOST_LOG_PRECISION)
            records = [self.records[index] for index in batch]
            losses, gradients = engine.losses(records, chosen, floors[batch], shapes.detach().contiguous().numpy())

            # The engine's gradient is carried by a product whose own value is taken off again.
            carried = ((shapes - shapes.detach()) * torch.from_numpy(gradients).nan_to_num(0, 0, 0)).sum()
            noisy = torch.sigmoid(SILENT_LOG_PRECISION - free[..., 0]) * (torch.arange(free.shape[1]) < points[:, None])
            penalties = COST_PER_NOISY_POINT * noisy.sum() + COST_PER_SQUARED_OVERSHOOT * (free - shapes).square().sum()
            return (carried + penalties) / len(batch) + float(np.mean(losses - np.log(floors[batch])))

        descend(estimator, steps, rate, WEIGHT_DECAY, loss_of_batch)


def fit_estimator(kinds: dict[str, list[Recording]], engine: Engine) -> Estimator:
    torch.manual_seed(0)
    estimator, rng = Estimator(), Sampler(0)
    for index, (count, steps, rate) in enumerate(ROUNDS):
        examples, weights = NoiseExamples(), weights_of(estimator, Classifier())
        for take in takes(kinds, count, CURRICULUM, rng):
            examples.add(engine, take, weights, Answers.TRUE_VERDICTS if index else Answers.TRUE_NOISE, rng)
        if index == 0:
            examples.pretrain(estimator, PRETRAINING_STEPS, rng)
        examples.fit(estimator, engine, steps, rate, rng)
    return estimator
