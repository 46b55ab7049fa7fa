"""From a folder of recordings to the weights in Resources. Run it again to go on after an interruption."""

import argparse
from pathlib import Path

import torch

from .corpus import decode
from .evaluation import report
from .export import write_fixture, write_weights
from .fitting import STAGES, WINDOWS, fit
from .network import Network

PROJECT = Path(__file__).resolve().parents[2]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m voice", description=__doc__)
    parser.add_argument("recordings", type=Path, help="the folder that holds the sources listed in README.md")
    parser.add_argument("work", type=Path, help="a folder for the decoded audio and the checkpoints")
    parser.add_argument("--minutes", type=float, default=50, help="CPU time to train for (default: %(default)s)")
    arguments = parser.parse_args()

    # The layers are too small to gain from threads, and the schedule counts CPU time.
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)

    corpus = arguments.work / "corpus"
    if not corpus.exists():
        decode(arguments.recordings, corpus)

    network = Network()
    for stage in STAGES:
        fit(network, stage, corpus, arguments.work / f"{stage.name}.pt", stage.time_share * arguments.minutes)

    write_weights(network, PROJECT / "Resources/Voice/weights.f16")
    write_fixture(network, corpus, PROJECT / "Tests/Engine/Voice/trained.flac")
    report(network, corpus, WINDOWS)


if __name__ == "__main__":
    main()
