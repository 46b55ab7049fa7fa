"""Collects suspects from takes, and fits each network to them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import ndimage
from torch import Tensor, nn
from torch.nn import functional

from .damage import Damage, Take
from .dice import Dice
from .engine import LIVE, MIX, POINTS, TAPS, Answers, Engine
from .networks import Describer, Judge
from .programme import Programme
from .recordings import Audio, Recording

RATES_HZ = (8000, 16000, 16000, 22050, 32000, *(44100,) * 13, *(48000,) * 9, 96000, 96000, 192000)
TAKE_SECONDS, MOST_TAKE_SAMPLES = 2.2, 200000
BATCH = 48

# Dense crackle must not outvote the rare click.
MOST_LESSONS_PER_TAKE, CRACKLE_WEIGHT = 100, 6.0

# Click's bounds on a log precision, and a little over that at which it takes a sample as clean. Each noisy point
# costs this much, so that clean samples stay exact.
LEAST_LOG_PRECISION, MOST_LOG_PRECISION, SILENT_LOG_PRECISION = -22, 14, 4.7
COST_PER_NOISY_POINT = 0.0025

# Harm counts for more than good of the same size. In a take with clicks that grows with its size, so that drums are
# spared under crackle too.
COST_OF_HARM_PER_SIZE, COST_OF_HARM_TO_CLEAN_AUDIO = 2, 20

# A large tick that is left leaves its thump too.
WORTH_WITH_THUMP = 8

# Against learning single takes by heart: noise on the inputs, in their standard deviations, and decay.
SHAKING, JUDGE_WEIGHT_DECAY = 0.15, 0.2

# Even the faintest change counts for this much, beside one as large as a millisecond of the programme.
LEAST_WEIGHT, MOST_WEIGHT = 0.03, 2.5


def takes(kinds: dict[str, list[Recording]], count: int, damaged_share: float, dice: Dice) -> Iterator[Take]:
    for _ in range(count):
        rate_hz = dice.one_of(RATES_HZ)
        programme = Programme(kinds, rate_hz, min(int(TAKE_SECONDS * rate_hz), MOST_TAKE_SAMPLES), dice)
        take = Damage(programme).take(dice.chance(damaged_share))
        take.damaged = take.damaged[: dice.one_of((1, 2))]
        yield take


def descend(network: nn.Module, steps: int, rate: float, decay: float, loss_of_batch: Callable[[], Tensor]) -> None:
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, steps, pct_start=0.05, anneal_strategy="linear")
    total = 0.0
    for step in range(1, steps + 1):
        loss = loss_of_batch()
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        schedule.step()
        total += loss.item()
        if step % 1000 == 0:
            print(f"{type(network).__name__}, step {step}: loss {total / 1000:.4f}", flush=True)
            total = 0.0


def draws(weights: Audio, batch: int, steps: int, dice: Dice) -> Iterator[NDArray[np.int64]]:
    shares = weights.astype(float)
    return iter(dice.random.choice(len(shares), (steps, batch), p=shares / shares.sum()))


def described(describer: Describer, suspects: NDArray[Any], traces: NDArray[np.float16]) -> Tensor:
    features, points = torch.tensor(suspects["features"].copy()), torch.tensor(suspects["points"].copy())
    return describer(torch.from_numpy(traces).float(), features, points)


def true_shapes(record: Audio, stride: int) -> Audio:
    """The log precisions that the noise itself shows."""
    length = (len(record) - 3 * TAPS) // 2
    noise = np.zeros(POINTS + 2, np.float32)
    noise[2 : 2 + length // stride] = record[2 * TAPS + length : -TAPS : stride]
    powers = np.array([noise[2:], np.diff(noise)[1:], np.diff(noise, 2)]) ** 2 * (record[:TAPS] @ record[:TAPS])
    return -np.log(2 * ndimage.uniform_filter1d(powers, 3).T.clip(min=0) + np.exp(-SILENT_LOG_PRECISION))


@dataclass
class Lessons:
    """For the describer: suspects in damaged takes, with the noise that was really there."""

    suspects: list[NDArray[Any]] = field(default_factory=list)
    traces: list[NDArray[np.float16]] = field(default_factory=list)
    records: list[Audio] = field(default_factory=list)
    floors: list[Audio] = field(default_factory=list)
    weights: list[Audio] = field(default_factory=list)

    def add(self, engine: Engine, take: Take, weights: Audio, answers: Answers, dice: Dice) -> None:
        run = engine.run(take, dice.one_of((LIVE, MIX, MIX)), weights, answers, with_lessons=True)
        energies = run.suspects["noise_energy"].astype(float)
        if not energies.any():
            return

        # What is left of a take's largest clicks decides its SNR, and errors far below its usual click hardly matter.
        sizes = (energies / energies.mean() + 0.1) ** 0.35
        chosen = np.argsort(-sizes * dice.random.random(len(sizes)) ** 0.5)[:MOST_LESSONS_PER_TAKE]
        suspects, lessons = run.suspects[chosen], run.lessons[chosen]
        floors = (0.001 * energies.mean() + 0.0002 * energies[chosen]) / suspects["usual_error"] + 1
        self.suspects.append(suspects)
        self.traces.append(lessons["traces"].astype(np.float16))
        self.floors.append(floors.clip(max=1e20).astype(np.float32))
        self.weights.append(sizes[chosen] / np.sqrt(len(chosen) + 10))
        for suspect, lesson in zip(suspects, lessons, strict=True):
            length = int(suspect["points"] * suspect["stride"])
            parts = (lesson["filter"], lesson["errors"][:length], lesson["noise"][: length + 2 * TAPS])
            self.records.append(np.concatenate(parts))

    def imitate(self, describer: Describer, steps: int, dice: Dice) -> None:
        """A start. From none, every change to the audio does harm at first, and the network learns to make none."""
        suspects, traces = map(np.concatenate, (self.suspects, self.traces))
        batches = draws(np.concatenate(self.weights), BATCH, steps, dice)

        def loss_of_batch() -> Tensor:
            batch = next(batches)
            wanted = np.array([true_shapes(self.records[index], int(suspects["stride"][index])) for index in batch])
            misses = described(describer, suspects[batch], traces[batch]) - torch.from_numpy(wanted)
            return misses.square().mean()

        descend(describer, steps, 0.01, 0.01, loss_of_batch)

    def teach(self, describer: Describer, engine: Engine, steps: int, rate: float, dice: Dice) -> None:
        suspects, traces, floors = map(np.concatenate, (self.suspects, self.traces, self.floors))
        batches = draws(np.concatenate(self.weights), BATCH, steps, dice)

        def loss_of_batch() -> Tensor:
            batch = next(batches)
            chosen = suspects[batch]
            points, free = torch.tensor(chosen["points"].copy()), described(describer, chosen, traces[batch])
            shapes = free.clamp(LEAST_LOG_PRECISION, MOST_LOG_PRECISION)
            records = [self.records[index] for index in batch]
            losses, gradients = engine.losses(records, chosen, floors[batch], shapes.detach().contiguous().numpy())

            # The engine's gradient is carried by a product whose own value is taken off again.
            carried = ((shapes - shapes.detach()) * torch.from_numpy(gradients).nan_to_num(0, 0, 0)).sum()
            noisy = torch.sigmoid(SILENT_LOG_PRECISION - free[..., 0]) * (torch.arange(free.shape[1]) < points[:, None])
            penalties = COST_PER_NOISY_POINT * noisy.sum() + 1e-4 * (free - shapes).square().sum()
            return (carried + penalties) / len(batch) + float(np.mean(losses - np.log(floors[batch])))

        descend(describer, steps, rate, 0.01, loss_of_batch)


@dataclass
class Verdicts:
    """For the judge: suspects in any take, with whether the repair came nearer to the clean audio."""

    inputs: list[Audio] = field(default_factory=list)
    gains: list[Audio] = field(default_factory=list)
    has_clicks: list[bool] = field(default_factory=list)
    has_thumps: list[bool] = field(default_factory=list)

    def add(self, engine: Engine, take: Take, weights: Audio, answers: Answers, dice: Dice) -> None:
        suspects = engine.run(take, dice.one_of((LIVE, MIX)), weights, answers).suspects
        energy_per_ms = take.clean[0].var() * take.rate_hz / 1000 + 1e-20
        self.inputs.append(suspects["features"])
        self.gains.append((suspects["noise_energy"] - suspects["energy_left"]) / energy_per_ms)
        self.has_clicks.append(take.has_clicks)
        self.has_thumps.append(take.has_thumps)

    def weights(self) -> Audio:
        parts = []
        for gains, has_clicks, has_thumps in zip(self.gains, self.has_clicks, self.has_thumps, strict=True):
            sizes = np.minimum(LEAST_WEIGHT + np.sqrt(np.abs(gains)), MOST_WEIGHT)
            costs = np.where(
                gains > 0, 1, 1 + COST_OF_HARM_PER_SIZE * sizes if has_clicks else COST_OF_HARM_TO_CLEAN_AUDIO
            )
            costs = np.where(has_thumps & (gains > 0.2 * gains.max(initial=0)), WORTH_WITH_THUMP, costs)
            parts.append(costs * sizes / np.sqrt(1 + sizes.sum() / CRACKLE_WEIGHT))
        return np.concatenate(parts)

    def fit(self, steps: int, dice: Dice) -> Judge:
        inputs = torch.from_numpy(np.concatenate(self.inputs))
        does_good = torch.from_numpy(np.concatenate(self.gains) > 0).float()
        batches = draws(self.weights(), 512, steps, dice)
        judge = Judge()
        judge.means, judge.deviations = inputs.mean(0), inputs.std(0) + 0.05

        def loss_of_batch() -> Tensor:
            batch = next(batches)
            shaken = inputs[batch] + SHAKING * judge.deviations * torch.randn(len(batch), inputs.shape[1])
            return functional.binary_cross_entropy_with_logits(judge(shaken), does_good[batch])

        descend(judge, steps, 0.01, JUDGE_WEIGHT_DECAY, loss_of_batch)
        return judge
