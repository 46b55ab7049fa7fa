"""Runs the engine's declicker on takes, and keeps what it met. The layouts are those of ClickFitting.cpp."""

import ctypes
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .damage import Take
from .recordings import Audio

FEATURES, CONTEXT_FEATURES, UNITS = 66, 15, 32
POINTS, TRACES, TAPS, LONGEST_WINDOW = 176, 8, 32, 704
LIVE, MIX = range(2)
MOST_SUSPECTS = 4000

SCALARS = ("seconds", "points", "stride", "usual_error", "noise_energy", "energy_left", "log_odds")
SUSPECT = np.dtype([("features", "f4", FEATURES), *((name, "f4") for name in SCALARS)])
NOISE_EXAMPLE = np.dtype(
    [
        ("traces", "f4", (POINTS, TRACES)),
        ("filter", "f4", TAPS),
        ("errors", "f4", LONGEST_WINDOW),
        ("noise", "f4", LONGEST_WINDOW + 2 * TAPS),
    ]
)

# The error that is heard, which is the whitened one, counts this much, down to this many usual errors.
WHITENED_WEIGHT, WHITENED_FLOOR = 0.3, 30.0


class Answers(IntEnum):
    TRUE_NOISE = 0
    TRUE_VERDICTS = 1
    FITTED = 2


@dataclass
class Run:
    repaired: Audio
    suspects: NDArray[Any]
    examples: NDArray[Any]


def address(array: NDArray[Any]) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.ctypes.data)


class Engine:
    def __init__(self, library: Path) -> None:
        self.library = ctypes.CDLL(str(library.resolve()))
        self.suspects, self.examples = np.zeros(MOST_SUSPECTS, SUSPECT), np.zeros(MOST_SUSPECTS, NOISE_EXAMPLE)

    def run(self, take: Take, window: int, weights: Audio, answers: Answers, with_examples: bool = False) -> Run:
        """The examples last until the next run."""
        audio = np.array(take.damaged, np.float32, order="C")
        clean = take.clean[0].astype(np.float32)
        count = self.library.declick(
            *(take.rate_hz, window, *audio.shape, address(audio), address(clean), address(weights)),
            *(int(answers), MOST_SUSPECTS, address(self.suspects)),
            address(self.examples) if with_examples else None,
        )
        return Run(audio[0], self.suspects[:count].copy(), self.examples[:count])

    def losses(self, records: list[Audio], suspects: NDArray[Any], floors: Audio, shapes: Audio) -> tuple[Audio, Audio]:
        """Each example's loss under these shapes of its noise, and the gradient."""
        addresses = np.array([record.ctypes.data for record in records], np.uintp)
        points, strides = suspects["points"].astype(np.int32), suspects["stride"].astype(np.int32)
        losses, gradients = np.zeros(len(records), np.float32), np.zeros_like(shapes)
        self.library.clickLosses(
            *(len(records), address(addresses), address(points), address(strides), address(floors)),
            *(ctypes.c_float(WHITENED_WEIGHT), ctypes.c_float(WHITENED_FLOOR)),
            *(address(shapes), address(gradients), address(losses)),
        )
        return losses, gradients
