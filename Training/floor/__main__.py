"""From a folder of recordings to the weights in Source/Engine/Denoise."""

import argparse
from pathlib import Path

import torch

from .examples import make_examples
from .export import write
from .fitting import fit
from .network import Network
from .recordings import decode

PROJECT = Path(__file__).resolve().parents[2]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m floor", description=__doc__)
    parser.add_argument("recordings", type=Path, help="the folder that holds the sources listed in floor/README.md")
    parser.add_argument("library", type=Path, help="the built FloorFeatures module")
    parser.add_argument("--scenes", type=int, default=10000, help="how many to mix (default: %(default)s)")
    parser.add_argument("--steps", type=int, default=9000, help="how many batches to learn (default: %(default)s)")
    arguments = parser.parse_args()

    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    examples = make_examples(arguments.library, decode(arguments.recordings), arguments.scenes, seed=0)
    write(fit(examples, arguments.steps, Network()), PROJECT)


if __name__ == "__main__":
    main()
