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
LOG_PRECISION_PER_UNIT = 4

# The features are logarithms of up to 8, and learning is easier on smaller ones.
FEATURE_SCALE = 0.4


def dense(linear: nn.Linear, scale: float = 1) -> list[Tensor]:
    return [scale * linear.weight.T, linear.bias]


class Describer(nn.Module):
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


class Judge(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first, self.second = nn.Linear(FEATURES, UNITS), nn.Linear(UNITS, UNITS)
        self.last = nn.Linear(UNITS, 1)
        self.means, self.deviations = torch.zeros(FEATURES), torch.ones(FEATURES)

    def forward(self, inputs: Tensor) -> Tensor:
        return self.last(self.second(self.first((inputs - self.means) / self.deviations).relu()).relu())[:, 0]

    def parts(self) -> list[Tensor]:
        weights = self.first.weight / self.deviations
        return [weights.T, self.first.bias - weights @ self.means, *dense(self.second), *dense(self.last)]


def weights_of(describer: Describer, judge: Judge) -> Audio:
    weights = torch.cat([part.flatten() for part in describer.parts() + judge.parts()])
    return np.round(weights.detach().numpy(), 3)


def write(weights: Audio, root: Path) -> None:
    text = fill(", ".join(f"{weight:.3f}f" for weight in weights), 120, initial_indent="    ", subsequent_indent="    ")
    (root / "Source/Engine/Repair/Clicks/FittedClickNetworks.cpp").write_text(
        "// Written by Training/clicks. Fit again after changing the features: see its README.md.\n"
        '#include "Engine/Repair/Clicks/ClickNetworks.h"\n\nnamespace sincere\n{\n// clang-format off\n'
        f"const ClickNetworks::Weights fittedClickWeights {{\n{text}\n}};\n"
        "// clang-format on\n} // namespace sincere\n"
    )
