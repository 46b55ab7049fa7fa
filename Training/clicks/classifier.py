"""Fits the network that decides whether a suspect is repaired."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from .damage import Take
from .engine import LIVE, MIX, Answers, Engine
from .fitting import Curriculum, descend, draws, takes
from .networks import Classifier, Estimator, weights_of
from .recordings import Audio, Recording
from .sampling import Sampler

# Each round collects under the last one's verdicts, the first under the true ones, and learns from all so far.
# Takes and steps:
ROUNDS = ((1500, 2500), (3000, 4000), (9500, 18000))
CURRICULUM = Curriculum(seconds=3.5, damaged_share=0.6, speech_share=0.3)
TAKES_PER_BATCH, LEARNING_RATE = 32, 0.006

# Putting a take into a batch costs as much time as this many of its suspects.
OVERHEAD_SUSPECTS = 20

# Against learning single takes by heart: noise on the inputs, in their standard deviations, and decay.
INPUT_NOISE, WEIGHT_DECAY = 0.12, 0.2

# An error this far below the programme, 55 dB, hardly lowers its quality.
NEGLIGIBLE_ERROR_SHARE = 3e-6

# A verdict's stake is its effect on the take's SNR, in bels. A faint click can be heard though it hardly moves that, so
# to it are added a constant and a share of the change's amplitude, compressed.
LEAST_STAKE, STAKE_PER_AMPLITUDE = 0.015, 0.35

# Harm counts for more than good of the same size. A large tick that is left leaves its thump too.
COST_OF_HARM, COST_OF_HARM_TO_CLEAN_AUDIO, WORTH_WITH_THUMP = 1.2, 5, 2


@dataclass
class Example:
    """A take's suspects, in order."""

    features: Audio
    seconds: Audio

    # The fall in squared error that each repair brings, over what the take is left with if every verdict is right.
    gains: Audio
    has_clicks: bool
    has_thumps: bool

    def weights(self) -> Audio:
        sizes = np.abs(self.gains)
        stakes = np.log10(1 + sizes) + LEAST_STAKE + STAKE_PER_AMPLITUDE * np.arcsinh(np.sqrt(sizes))
        costs = np.where(self.gains > 0, 1, COST_OF_HARM if self.has_clicks else COST_OF_HARM_TO_CLEAN_AUDIO)
        costs = np.where(self.has_thumps & (self.gains > 1), WORTH_WITH_THUMP, costs)
        return (costs * stakes).astype(np.float32)


def example_of(take: Take, window: int, engine: Engine, weights: Audio, answers: Answers) -> Example:
    suspects = engine.run(take, window, weights, answers).suspects
    before, after = suspects["noise_energy"].astype(float), suspects["energy_left"].astype(float)
    least_error = np.minimum(before, after).sum() + NEGLIGIBLE_ERROR_SHARE * np.square(take.clean[0]).sum()
    gains = (before - after) / (least_error + 1e-20)
    return Example(suspects["features"].copy(), suspects["seconds"].copy(), gains, take.has_clicks, take.has_thumps)


def fit(examples: list[Example], steps: int, rng: Sampler) -> Classifier:
    examples = [example for example in examples if len(example.gains)]
    weights = [example.weights() for example in examples]
    lengths = np.array([len(example.gains) for example in examples])

    # Importance sampling: a take is drawn more often the more it weighs and the less it costs.
    shares = np.array([np.linalg.norm(each) for each in weights]) / np.sqrt(lengths + OVERHEAD_SUSPECTS)
    shares /= shares.mean()
    batches = draws(shares, TAKES_PER_BATCH, steps, rng)

    classifier = Classifier()
    inputs = torch.from_numpy(np.concatenate([example.features[::8] for example in examples]))
    classifier.means, classifier.deviations = inputs.mean(0), inputs.std(0) + 0.05

    def joined(parts: list[Audio]) -> Tensor:
        return torch.from_numpy(np.concatenate(parts, dtype=np.float32))

    def loss_of_batch() -> Tensor:
        batch = next(batches)
        features = joined([examples[index].features for index in batch])
        features += INPUT_NOISE * classifier.deviations * torch.randn_like(features)
        firsts = torch.from_numpy(np.repeat(lengths[batch].cumsum() - lengths[batch], lengths[batch]))
        log_odds = classifier(features, joined([examples[index].seconds for index in batch]), firsts)
        does_good = joined([examples[index].gains > 0 for index in batch])
        losses = functional.binary_cross_entropy_with_logits(log_odds, does_good, reduction="none")
        return losses @ joined([weights[index] / shares[index] for index in batch]) / TAKES_PER_BATCH

    descend(classifier, steps, LEARNING_RATE, WEIGHT_DECAY, loss_of_batch)
    return classifier


def fit_classifier(kinds: dict[str, list[Recording]], engine: Engine, estimator: Estimator) -> Classifier:
    torch.manual_seed(1)
    classifier, rng = Classifier(), Sampler(1)
    examples: list[Example] = []
    for index, (count, steps) in enumerate(ROUNDS):
        weights, answers = weights_of(estimator, classifier), Answers.FITTED if index else Answers.TRUE_VERDICTS
        for take in takes(kinds, count, CURRICULUM, rng):
            examples.append(example_of(take, rng.one_of((LIVE, MIX)), engine, weights, answers))
        classifier = fit(examples, steps, rng)
    return classifier
