"""From a folder of recordings to the weights in Source/Engine/Repair/Clicks."""

import argparse
from pathlib import Path

import torch

from .classifier import fit_classifier
from .engine import Engine
from .estimator import fit_estimator
from .networks import Estimator, weights_of, write
from .recordings import decode

PROJECT = Path(__file__).resolve().parents[2]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m clicks", description=__doc__)
    parser.add_argument("recordings", type=Path, help="the folder that holds the sources listed in clicks/README.md")
    parser.add_argument("library", type=Path, help="the built ClickFitting module")
    parser.add_argument(
        "checkpoint", type=Path, help="a file for the estimator, which is not fitted again if it exists"
    )
    arguments = parser.parse_args()

    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    kinds, engine = decode(arguments.recordings), Engine(arguments.library)
    if not arguments.checkpoint.exists():
        torch.save(fit_estimator(kinds, engine).state_dict(), arguments.checkpoint)
    estimator = Estimator()
    estimator.load_state_dict(torch.load(arguments.checkpoint))
    write(weights_of(estimator, fit_classifier(kinds, engine, estimator)), PROJECT)


if __name__ == "__main__":
    main()
