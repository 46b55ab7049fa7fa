"""The two networks of ClickNetworks.cpp, and their weights as it reads them."""

from pathlib import Path
from textwrap import fill

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from .engine import CONTEXT_FEATURES, FEATURES, POINTS, TRACES, UNITS
from .recordings import Audio

LAYERS, POINTS_PER_FRAME, ORDERS = 4, UNITS // TRACES, 3
LOG_PRECISION_PER_UNIT, WIDE_UNITS, KINDS = 4, 64, 16

# As in ClickHistory.cpp.
MEMORY_SECONDS = 2

# The features are logarithms of up to 8, and learning is easier on smaller ones.
FEATURE_SCALE = 0.4


def dense(linear: nn.Linear, scale: float = 1) -> list[Tensor]:
    return [scale * linear.weight.T, linear.bias]


class Estimator(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.context = nn.Linear(CONTEXT_FEATURES, UNITS)
        self.first = nn.Linear(UNITS, UNITS, bias=False)
        self.layers = nn.ModuleList(nn.Linear(3 * UNITS, UNITS) for _ in range(LAYERS))

        # Before any learning, every point counts as noisy.
        nn.init.constant_(self.context.bias, -2)

    def forward(self, traces: Tensor, features: Tensor, points: Tensor) -> Tensor:
        """The log precisions, by example, point and order of difference."""
        frames = POINTS // POINTS_PER_FRAME
        is_used = (torch.arange(frames) < points[:, None] / POINTS_PER_FRAME)[..., None].float()
        context = self.context(FEATURE_SCALE * features[:, None, :CONTEXT_FEATURES])
        stream = self.first(traces.view(-1, frames, UNITS)) + context
        for index, layer in enumerate(self.layers):
            reach = 1 << index
            padded = functional.pad(stream.relu() * is_used, (0, 0, reach, reach))
            stream = stream + layer(torch.cat([padded[:, at : at + frames] for at in (0, reach, 2 * reach)], 2))
        return LOG_PRECISION_PER_UNIT * stream[..., : POINTS_PER_FRAME * ORDERS].reshape(-1, POINTS, ORDERS)

    def parts(self) -> list[Tensor]:
        layers = [part for layer in self.layers if isinstance(layer, nn.Linear) for part in dense(layer)]
        return [*dense(self.context, FEATURE_SCALE), self.first.weight.T, *layers]


class Classifier(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first, self.embedding = nn.Linear(FEATURES, WIDE_UNITS), nn.Linear(WIDE_UNITS, UNITS)
        self.traits, self.joined = nn.Linear(UNITS, 2 * KINDS), nn.Linear(UNITS + 3 * KINDS, WIDE_UNITS)
        self.hidden, self.last = nn.Linear(WIDE_UNITS, UNITS), nn.Linear(UNITS, 1)
        self.means, self.deviations = torch.zeros(FEATURES), torch.ones(FEATURES)

        # Before any learning, few suspects are of any kind.
        nn.init.constant_(self.traits.bias[:KINDS], -2)

    def forward(self, features: Tensor, seconds: Tensor, firsts: Tensor) -> Tensor:
        """The log odds of the suspects of several takes, in order. `firsts` index the first of each one's own take."""
        embedding = self.embedding(self.first((features - self.means) / self.deviations).relu()).relu()
        kind_log_odds, traits = self.traits(embedding).chunk(2, 1)
        memberships = kind_log_odds.sigmoid()

        # A fading sum is a plain running sum of terms that grow.
        growth = (seconds / MEMORY_SECONDS).exp()[:, None]
        terms = (growth * torch.cat([memberships, memberships * traits], 1)).double()
        sums = terms.cumsum(0) - terms
        counts, totals = ((sums - sums.index_select(0, firsts)).float() / growth).chunk(2, 1)

        differences = (traits * counts - totals) / (counts + 1)
        joined = self.joined(torch.cat([embedding, counts.log1p(), differences, differences.abs()], 1))
        return self.last(self.hidden(joined.relu()).relu())[:, 0]

    def parts(self) -> list[Tensor]:
        weights = self.first.weight / self.deviations
        layers = (self.embedding, self.traits, self.joined, self.hidden, self.last)
        later = [part for layer in layers for part in dense(layer)]
        return [weights.T, self.first.bias - weights @ self.means, *later]


def weights_of(estimator: Estimator, classifier: Classifier) -> Audio:
    weights = torch.cat([part.flatten() for part in estimator.parts() + classifier.parts()])
    return np.round(weights.detach().numpy(), 3)


def write(weights: Audio, root: Path) -> None:
    text = fill(", ".join(f"{weight:.3f}f" for weight in weights), 120, initial_indent="    ", subsequent_indent="    ")
    (root / "Source/Engine/Repair/Clicks/FittedClickNetworks.cpp").write_text(
        "// Written by Training/clicks. Fit again after changing the features: see its README.md.\n"
        '#include "Engine/Repair/Clicks/ClickNetworks.h"\n\nnamespace sincere\n{\n// clang-format off\n'
        f"const ClickNetworks::Weights fittedClickWeights {{\n{text}\n}};\n"
        "// clang-format on\n} // namespace sincere\n"
    )
