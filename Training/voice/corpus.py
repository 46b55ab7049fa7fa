"""Decodes the recordings once, into arrays that can be mapped into memory."""

import csv
import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray
from scipy.signal import resample_poly

Signal = NDArray[np.float32]

# Above the network's rate, so that a recording that is played slower still fills its band.
STORED_RATE_HZ = 20000
FULL_SCALE = 32767


def one_in_ten(name: str) -> bool:
    return zlib.crc32(name.encode()) % 10 == 0


@cache
def common_voice_speakers(language: Path) -> dict[str, str]:
    with (language / "validated.tsv").open(encoding="utf-8") as table:
        return {row[1]: row[0] for row in csv.reader(table, delimiter="\t", quoting=csv.QUOTE_NONE)}


@dataclass(frozen=True)
class Source:
    group: str
    pattern: str
    is_held_out: Callable[[Path], bool] = lambda _: False
    unwanted: str = "^$"
    most_files: int | None = None

    # For speech: how far its loud frames must stand above its quiet ones.
    least_range_db: float | None = None


SOURCES = (
    Source(
        "crowd",
        "rsample-100-cv-corpus-6.1-2020-12-11/*/clips/*.mp3",
        lambda path: one_in_ten(common_voice_speakers(path.parents[1]).get(path.name, "")),
        least_range_db=45,
    ),
    Source(
        "books",
        "Resemblyzer/audio_data/librispeech_*/**/*.flac",
        lambda path: one_in_ten(path.name.split("-")[0]),
        least_range_db=29,
    ),
    Source("studio", "dataset-voice-kerstin/verified/*.flac", most_files=250, least_range_db=15),
    Source("studio", "dataset-voice-nathalie/verified/*.flac", most_files=250, least_range_db=15),
    Source("studio", "dataset-voice-flemishguy/wavs/*.wav", most_files=450, least_range_db=15),
    Source("ambience", "moodist/public/sounds/*/*.mp3", unwanted="/places/|crowd|/urban/|/transport/"),
    Source("places", "moodist/public/sounds/places/*.mp3"),
    Source("places", "moodist/public/sounds/urban/*.mp3"),
    Source("places", "moodist/public/sounds/transport/*.mp3"),
    Source("places", "blanket/data/resources/sounds/*.ogg", lambda _: True, unwanted="noise"),
    # Cries and sneezes are voices, and two clips are under another licence than the rest.
    Source(
        "events",
        "ESC-10/*/*.ogg",
        lambda path: path.name.startswith("5-"),
        unwanted="Baby|sneeze|1-40730|2-96460",
    ),
    Source(
        "events",
        "lincity-ng-data/usr/share/games/lincity-ng/sounds/*.wav",
        lambda path: one_in_ten(path.stem.rstrip("0123456789")),
        unwanted="School|University|Residential|Market|Health|Commune|Shanty",
    ),
    Source("impacts", "tabletop-club/game/Sounds/*/*.ogg"),
    Source("impacts", "tabletop-club/game/Sounds/*/*.wav"),
    Source("impacts", "sonic-pi-samples/usr/share/sonic-pi/samples/*.flac", unwanted="choir|voxy|burp"),
    Source("music", "tabletop-club/assets/TabletopClub/music/*.ogg"),
)


def clean_part(speech: Signal, least_range_db: float) -> Signal | None:
    """The speech without the clicks of starting and stopping, or nothing if it is noisy, gated or clipped."""
    frame = STORED_RATE_HZ // 50
    powers = np.square(speech[: len(speech) // frame * frame]).reshape(-1, frame).mean(axis=1)
    if len(powers) < 50:
        return None
    levels_db = 10 * np.log10(powers + 1e-14)
    floor_db, loud_db = np.percentile(levels_db[5:-5], [8, 95])
    is_clipped = np.mean(np.abs(speech) > 0.95) > 1e-4
    if is_clipped or not least_range_db < loud_db - floor_db < 85:
        return None

    # A click is loud for less than 120 ms.
    sustained = np.flatnonzero(np.convolve(levels_db > loud_db - 22, np.ones(6), "same") == 6)
    if len(sustained) < 10:
        return None
    return speech[max(0, sustained[0] - 14) * frame : (sustained[-1] + 16) * frame]


def recordings(folder: Path, source: Source) -> Iterator[tuple[Path, Signal]]:
    paths = [path for path in sorted(folder.glob(source.pattern)) if not re.search(source.unwanted, path.as_posix())]
    if not paths:
        raise FileNotFoundError(f"Nothing matches {folder / source.pattern}")
    for path in paths[: source.most_files]:
        channels, rate_hz = soundfile.read(path, dtype="float32", always_2d=True)
        samples = resample_poly(channels[:, 0], STORED_RATE_HZ, rate_hz).astype(np.float32)
        if source.least_range_db is not None:
            samples = clean_part(samples, source.least_range_db)
        if samples is not None and np.any(samples):
            yield path, samples


def decode(folder: Path, destination: Path) -> None:
    """Writes one archive for each group, and one for each group's part that is kept out of training."""
    groups: dict[str, list[NDArray[np.int16]]] = {}
    for source in SOURCES:
        for path, samples in recordings(folder, source):
            name = f"{'held-out' if source.is_held_out(path) else 'training'}.{source.group}"
            groups.setdefault(name, []).append(
                np.round(samples * (FULL_SCALE / np.abs(samples).max())).astype(np.int16)
            )

    destination.mkdir(parents=True)
    for name, clips in groups.items():
        np.save(destination / f"{name}.samples.npy", np.concatenate(clips))
        np.save(destination / f"{name}.ends.npy", np.cumsum([len(clip) for clip in clips]))
        print(f"{name}: {len(clips)} recordings, {sum(map(len, clips)) / STORED_RATE_HZ / 60:.1f} minutes")


class Group:
    """Recordings of one kind. Long ones are drawn more often, but less than in proportion."""

    def __init__(self, folder: Path, name: str) -> None:
        self.samples = np.asarray(np.load(folder / f"{name}.samples.npy", mmap_mode="r"))
        self.bounds = np.r_[0, np.load(folder / f"{name}.ends.npy")]
        weights = np.sqrt(np.diff(self.bounds))
        self.cumulative = np.cumsum(weights) / weights.sum()

    def draw(self, random: np.random.Generator) -> NDArray[np.int16]:
        index = np.searchsorted(self.cumulative, random.random())
        return self.samples[self.bounds[index] : self.bounds[index + 1]]
