"""Writes the network as C++, with what it answers to a made-up input for the engine's test."""

from pathlib import Path
from textwrap import fill

import torch
from torch import Tensor, nn

from .examples import FEATURES
from .network import Layer, Network

HEADING = "// Written by Training/floor. Fit again after changing the features: see its README.md.\n"
PROBE_FRAMES, PROBE_BANDS = 12, 21


def listed(values: Tensor) -> str:
    text = ", ".join(f"{value:.4f}f" for value in values.flatten().tolist())
    return fill(text, 120, initial_indent="    ", subsequent_indent="    ") + ","


def dense(linear: nn.Linear) -> list[Tensor]:
    return [linear.weight, linear.bias]


def write(network: Network, root: Path) -> None:
    with torch.no_grad():
        for parameter in network.parameters():
            parameter.copy_(parameter.round(decimals=4))
        count = PROBE_FRAMES * PROBE_BANDS * FEATURES
        features = torch.arange(count).double().sin().float().view(PROBE_FRAMES, 1, PROBE_BANDS, FEATURES)
        ages = torch.arange(1, PROBE_FRAMES + 1)[:, None]
        floors, line_shares = network(features, features[..., 0], ages)

    parts = dense(network.first)
    for layer in network.layers:
        assert isinstance(layer, Layer)
        parts += [layer.beside, *dense(layer.overall), *dense(layer.gates), *dense(layer.targets), *dense(layer.result)]
    weights = "\n".join(map(listed, parts + dense(network.last)))
    (root / "Source/Engine/Denoise/FittedFloorNetwork.cpp").write_text(
        f'{HEADING}#include "Engine/Denoise/FloorNetwork.h"\n\nnamespace sincere\n{{\n// clang-format off\n'
        f"const FloorNetwork::Weights fittedFloorWeights {{\n{weights}\n}};\n"
        f"// clang-format on\n}} // namespace sincere\n"
    )
    (root / "Tests/Engine/Denoise/FittedFloorAnswers.h").write_text(
        f"{HEADING}#pragma once\n\n#include <array>\n\nnamespace sincere::test\n{{\n// clang-format off\n"
        f"inline constexpr int floorProbeFrames = {PROBE_FRAMES};\n"
        f"inline constexpr std::array fittedFloors {{\n{listed(floors[-1])}\n}};\n"
        f"inline constexpr std::array fittedLineShares {{\n{listed(line_shares[-1])}\n}};\n"
        "// clang-format on\n} // namespace sincere::test\n"
    )
