"""The counterpart of RailNetwork, how it is fitted, and how it is written out."""

from pathlib import Path

import torch
from torch import Tensor, nn

from floor.export import listed
from floor.standardising import Standardiser

from .examples import FEATURES, MOST_TOPS, Examples

UNITS, POOLED_UNITS = 32, 16
BATCH, LEARNING_RATE = 256, 8e-3

# A false alarm does harm, and a miss does none.
FALSE_ALARM_WEIGHT = 4.0

# No rail is known more closely than this share of its level.
LEAST_SPREAD = 0.004


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first, self.second = nn.Linear(FEATURES, UNITS), nn.Linear(UNITS, POOLED_UNITS)
        self.third, self.last = nn.Linear(POOLED_UNITS, UNITS), nn.Linear(UNITS, 3)

    def forward(self, features: Tensor, present: Tensor) -> Tensor:
        tops = self.second(self.first(features).relu()).relu()
        return self.last(self.third((tops * present[..., None]).sum(-2)).relu())


def losses(verdicts: Tensor, is_clipped: Tensor, rails: Tensor) -> Tensor:
    """The log loss of the decision, and that of the clipped samples under the stated level and spread."""
    weights = torch.where(is_clipped, 1.0, FALSE_ALARM_WEIGHT)
    decision = nn.functional.binary_cross_entropy_with_logits(verdicts[:, 0], is_clipped.float(), weights)
    known = rails[:, 0].isfinite()
    (level, spread), (_, log_level, log_spread) = rails[known].T, verdicts[known].T
    squared = (level - log_level.exp()) ** 2 + spread**2 + LEAST_SPREAD**2
    return torch.stack([decision, (log_spread + 2 * torch.log1p(squared / (3 * (2 * log_spread).exp()))).mean()])


def fit(examples: Examples, steps: int) -> Network:
    network = Network()
    standardiser = Standardiser(examples.features[::20][examples.present[::20]].float())

    # The outputs are learnt in units of about their own spread.
    scale, offset = torch.tensor([3.0, 0.03, 0.5]), torch.tensor([0.0, 0.0, -3.5])
    pooling = 4 / MOST_TOPS
    optimiser = torch.optim.AdamW(network.parameters(), LEARNING_RATE, (0.9, 0.99), weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, steps, pct_start=0.05)
    recent = torch.zeros(2)
    for step in range(1, steps + 1):
        batch = torch.randint(len(examples.features), (BATCH,))
        verdicts = network(standardiser(examples.features[batch].float()), pooling * examples.present[batch])
        loss = losses(verdicts * scale + offset, examples.is_clipped[batch], examples.rails[batch])
        optimiser.zero_grad()
        (loss @ torch.tensor([1.0, 0.5])).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0, error_if_nonfinite=True)
        optimiser.step()
        schedule.step()
        recent += loss.detach()
        if step % 2000 == 0:
            print(f"step {step}: {(recent / 2000).numpy().round(3)}", flush=True)
            recent.zero_()

    # So that the engine needs none of these scalings.
    standardiser.fold_into(network.first)
    with torch.no_grad():
        network.third.weight *= pooling
        network.last.weight *= scale[:, None]
        network.last.bias.mul_(scale).add_(offset)
    return network.requires_grad_(False)


def write(network: Network, root: Path) -> None:
    layers = (network.first, network.second, network.third, network.last)
    weights = "\n".join(listed(part) for layer in layers for part in (layer.weight.T, layer.bias))
    (root / "Source/Engine/Repair/Detectors/Clips/FittedRailNetwork.cpp").write_text(
        "// Written by Training/rails. Fit again after changing the features: see its README.md.\n"
        '#include "Engine/Repair/Detectors/Clips/RailNetwork.h"\n\nnamespace sincere\n{\n// clang-format off\n'
        f"const RailNetwork fittedRailNetwork {{\n{weights}\n}};\n// clang-format on\n}} // namespace sincere\n"
    )
