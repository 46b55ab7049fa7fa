"""From a folder of recordings to the weights in Source/Engine/Repair/Clicks."""

import argparse
from pathlib import Path

import torch

from .dice import Dice
from .engine import Answers, Engine
from .fitting import Lessons, Verdicts, takes
from .networks import Describer, Judge, weights_of, write
from .recordings import decode

PROJECT = Path(__file__).resolve().parents[2]

# What a suspect looks like depends on the earlier answers, so each round collects under the last one's networks.
# Takes, steps and the rate of learning:
DESCRIBING_ROUNDS = ((400, 3000, 3e-3), (2000, 10000, 4e-3), (4000, 25000, 3e-3))
JUDGING_ROUNDS = ((1500, 2000), (3000, 3000), (10000, 6000))
IMITATING_STEPS = 700


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m clicks", description=__doc__)
    parser.add_argument("recordings", type=Path, help="the folder that holds the sources listed in clicks/README.md")
    parser.add_argument("library", type=Path, help="the built ClickFitting module")
    arguments = parser.parse_args()

    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    kinds, engine, dice = decode(arguments.recordings), Engine(arguments.library), Dice(0)
    describer, judge = Describer(), Judge()

    for index, (count, steps, rate) in enumerate(DESCRIBING_ROUNDS):
        lessons, weights = Lessons(), weights_of(describer, judge)
        for take in takes(kinds, count, 1, dice):
            lessons.add(engine, take, weights, Answers.TRUE_VERDICTS if index else Answers.TRUE_NOISE, dice)
        if index == 0:
            lessons.imitate(describer, IMITATING_STEPS, dice)
        lessons.teach(describer, engine, steps, rate, dice)

    for index, (count, steps) in enumerate(JUDGING_ROUNDS):
        verdicts, weights = Verdicts(), weights_of(describer, judge)
        for take in takes(kinds, count, 0.5, dice):
            verdicts.add(engine, take, weights, Answers.FITTED if index else Answers.TRUE_VERDICTS, dice)
        judge = verdicts.fit(steps, dice)
    write(weights_of(describer, judge), PROJECT)


if __name__ == "__main__":
    main()
