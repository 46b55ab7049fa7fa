"""From a folder of recordings to the weights in Source/Engine/Repair/Detectors/Dropouts."""

import argparse
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from floor.export import listed
from floor.standardising import Standardiser

from .examples import WIDEST_MARGIN_MS, Examples, make_examples
from .takes import make_takes

WEIGHTS = Path(__file__).resolve().parents[2] / "Source/Engine/Repair/Detectors/Dropouts/FittedLullNetwork.cpp"
UNITS, STEPS, BATCH = 48, 30000, 512

# Filling a pause counts this many times as much as missing a dropout in audio of the usual loudness. Some of the
# made-up rests cannot be told from dropouts.
HARM, MADE_UP_HARM = 8.0, 3.0

# A margin is to be wide enough this often: a faded sample that is trusted costs more than a sound one that is not.
MARGIN_QUANTILE = 0.8


def fit(examples: Examples) -> tuple[nn.Linear, nn.Linear]:
    features, is_dropout = torch.tensor(examples.features), torch.tensor(examples.is_dropout)
    margins = torch.tensor(examples.margins_ms).clamp(0, WIDEST_MARGIN_MS)
    is_unchecked = torch.tensor(examples.kinds == "volunteers")
    harms = np.where(examples.kinds == "made up", MADE_UP_HARM, HARM)
    weights = torch.tensor(np.where(examples.kinds == "damaged", (2 * examples.loudness).clip(0.2, 2), harms))
    standardiser = Standardiser(features)
    features = standardiser(features)

    first, last = nn.Linear(features.shape[1], UNITS), nn.Linear(UNITS, 3)
    optimiser = torch.optim.AdamW([*first.parameters(), *last.parameters()], weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=STEPS)
    for _ in range(STEPS):
        batch = torch.randint(len(features), (BATCH,))
        answers = last(first(features[batch] + 0.1 * torch.randn(BATCH, features.shape[1])).relu())
        truth = is_dropout[batch].float()
        losses = functional.binary_cross_entropy_with_logits(answers[:, 0], truth, reduction="none")

        # Volunteers' recordings have dropouts of their own, which must not be learnt as pauses.
        losses = torch.where(is_unchecked[batch], losses.clamp(max=1), losses)
        shortfall = margins[batch] - answers[:, 1:]
        margin_losses = torch.maximum(MARGIN_QUANTILE * shortfall, (MARGIN_QUANTILE - 1) * shortfall).sum(1)
        optimiser.zero_grad()
        (weights[batch] * losses + truth * margin_losses).mean().backward()
        optimiser.step()
        schedule.step()

    standardiser.fold_into(first)
    return first, last


def write(first: nn.Linear, last: nn.Linear) -> None:
    weights = "\n".join(listed(part.detach()) for part in (first.weight, first.bias, last.weight, last.bias))
    WEIGHTS.write_text(
        "// Written by Training/lulls. Fit again after changing the features: see its README.md.\n"
        '#include "Engine/Repair/Detectors/Dropouts/LullNetwork.h"\n\nnamespace sincere\n{\n// clang-format off\n'
        f"const LullNetwork fittedLullNetwork {{\n{weights}\n}};\n// clang-format on\n}} // namespace sincere\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m lulls", description=__doc__)
    parser.add_argument("recordings", type=Path, help="the folder that holds the sources listed in lulls/README.md")
    parser.add_argument("library", type=Path, help="the built LullFeatures module")
    arguments = parser.parse_args()

    torch.set_num_threads(1)
    torch.manual_seed(0)
    write(*fit(make_examples(arguments.library, make_takes(arguments.recordings, np.random.default_rng(0)))))


if __name__ == "__main__":
    main()
