"""From a folder of recordings to the weights in Source/Engine/Repair/Detectors/Clips."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch

from floor.recordings import SONIC_PI, SOURCES, Recording, Source, decode
from floor.sounds import Sounds

from .examples import joined, make_examples
from .fitting import fit, write
from .scenes import Scene, draw

PROJECT = Path(__file__).resolve().parents[2]

# Rates, lengths of a scene, and shares.
FORMATS = ((48000, 96000, 0.45), (44100, 98304, 0.35), (16000, 49152, 0.12), (8000, 24576, 0.04), (96000, 147456, 0.04))
SCENES_PER_DRAW = 40
SYNTHS = (Source("synths", SONIC_PI + "bass_*.flac"), Source("synths", SONIC_PI + "mehackit_*.flac"))

# Louder speech may have been clipped before it came here.
LOUDEST_SPEECH = 0.6


def split(folder: Path) -> tuple[dict[str, list[Recording]], ...]:
    """The recordings to fit on, and the fifth of each kind that is held out."""
    kinds = decode(folder, tuple(source for source in SOURCES if source.kind != "noise") + SYNTHS)
    kinds["speech"] = [one for one in kinds["speech"] if abs(one.samples).max() < LOUDEST_SPEECH]
    return tuple(
        {
            kind: [one for n, one in enumerate(found) if (n % 5 == 4) == is_held] or found
            for kind, found in kinds.items()
        }
        for is_held in (False, True)
    )


def scenes(kinds: dict[str, list[Recording]], count: int, seed: int) -> Iterator[list[Scene]]:
    random = np.random.default_rng(seed)
    for rate_hz, length, share in FORMATS:
        sounds = Sounds(kinds, rate_hz, length, random)
        for _ in range(round(share * count / SCENES_PER_DRAW)):
            yield draw(sounds, SCENES_PER_DRAW)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m rails", description=__doc__)
    parser.add_argument("recordings", type=Path, help="the folder that holds the sources listed in floor/README.md")
    parser.add_argument("library", type=Path, help="the built RailFeatures module")
    parser.add_argument("--scenes", type=int, default=9000, help="how many to draw (default: %(default)s)")
    parser.add_argument("--steps", type=int, default=20000, help="how many batches to learn (default: %(default)s)")
    arguments = parser.parse_args()

    torch.set_num_threads(1)
    torch.manual_seed(0)
    fitted, _ = split(arguments.recordings)
    examples = [joined(make_examples(arguments.library, drawn)) for drawn in scenes(fitted, arguments.scenes, seed=0)]
    write(fit(joined(examples), arguments.steps), PROJECT)


if __name__ == "__main__":
    main()
