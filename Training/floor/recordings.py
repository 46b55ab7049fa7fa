"""Decodes the programme and the noise that the floor's network learns from."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

Signal = NDArray[np.float32]

LONGEST_SECONDS = 60
SOUNDFONT = "fluid-soundfont-gm/usr/share/sounds/sf2/FluidR3_GM.sf2"


@dataclass(frozen=True)
class Recording:
    samples: Signal
    rate_hz: int


def levels_db(recording: Recording, seconds: float) -> Signal:
    frame = int(seconds * recording.rate_hz)
    frames = recording.samples[: len(recording.samples) // frame * frame].reshape(-1, frame)
    levels: Signal = 10 * np.log10(frames.var(axis=1) + 1e-14)
    return levels


def whole(recording: Recording) -> Iterator[Recording]:
    if np.any(recording.samples):
        yield recording


def if_clean(recording: Recording) -> Iterator[Recording]:
    """Speech whose loud frames stand well above its pauses."""
    floor_db, loud_db = np.percentile(levels_db(recording, 0.02), [8, 95])
    if loud_db - floor_db > 42:
        yield recording


def steady_parts(recording: Recording) -> Iterator[Recording]:
    """Stretches that a listener would call a floor, and not a series of events."""
    length = 10 * recording.rate_hz
    for start in range(0, max(1, len(recording.samples) - length // 2), length):
        part = Recording(recording.samples[start : start + length], recording.rate_hz)
        if len(part.samples) > 3 * part.rate_hz:
            levels = levels_db(part, 0.085)
            if levels.std() < 2.8 and levels.max() - np.median(levels) < 9 and levels.min() > -100:
                yield part


@dataclass(frozen=True)
class Source:
    kind: str
    pattern: str
    parts: Callable[[Recording], Iterator[Recording]] = whole
    unwanted: str = "^$"
    every: int = 1


SONIC_PI = "sonic-pi-samples/usr/share/sonic-pi/samples/"
SOURCES = (
    Source("speech", "rsample-100-cv-corpus-6.1-2020-12-11/*/clips/*.mp3", if_clean, every=4),
    Source("speech", "Resemblyzer/audio_data/librispeech_*/**/*.flac", if_clean),
    Source("speech", "dataset-voice-kerstin/verified/*.flac", if_clean, every=20),
    Source("speech", "dataset-voice-nathalie/verified/*.flac", if_clean, every=20),
    Source("speech", "dataset-voice-flemishguy/wavs/*.wav", if_clean, every=20),
    Source("music", "wesnoth-1.16-music/usr/share/games/wesnoth/1.16/data/core/music/*.ogg", unwanted="silence"),
    Source("music", "singularity-music/usr/share/games/singularity/music/*.ogg"),
    Source("music", "hyperrogue-music/usr/share/hyperrogue/music/*.ogg"),
    Source("music", "drascula-music/usr/share/scummvm/drascula/audio/*.ogg", every=2),
    Source("music", "tabletop-club/assets/TabletopClub/music/*.ogg"),
    Source("loops", SONIC_PI + "[agl][muo][bio][ipt]_*.flac", unwanted="printer|sauna|woosh|lunar|industrial"),
    Source("loops", SONIC_PI + "perc_bell.flac"),
    Source("rolls", SONIC_PI + "drum_roll.flac"),
    Source("hits", SONIC_PI + "drum_*.flac", unwanted="roll|cymbal_open"),
    Source("hits", SONIC_PI + "tabla_*.flac", every=3),
    Source("hits", SONIC_PI + "sn_*.flac"),
    Source("noise", "moodist/public/sounds/*/*.mp3", steady_parts, "animals|bowl|chimes|morse|carousel|siren|temple"),
    Source("noise", "blanket/data/resources/sounds/*.ogg", steady_parts, "birds"),
    Source("noise", "ESC-10/00[237]*/*.ogg", steady_parts),
    Source("noise", "lincity-ng-data/usr/share/games/lincity-ng/sounds/[IPSTW]*.wav", steady_parts),
)


def sampled_notes(path: Path) -> list[Recording]:
    """A SoundFont's notes, in its order, so that neighbours are one instrument's. Effects are left out."""
    data = path.read_bytes()
    samples = np.frombuffer(data, "<i2", offset=data.index(b"sdtasmpl") + 12)
    header = np.dtype(
        [("name", "S20"), ("start", "<u4"), ("end", "<u4"), ("loop", "<u8"), ("rate", "<u4"), ("rest", "V6")]
    )
    effects = re.compile(b"applause|sea|heli|rain|wind|noise|stream|gun|bird|tele", re.IGNORECASE)
    return [
        Recording(samples[note["start"] : note["end"]].astype(np.float32), int(note["rate"]))
        for note in np.frombuffer(data, header, offset=data.rindex(b"shdr") + 8)
        if note["end"] - note["start"] > note["rate"] // 2 and not effects.search(note["name"])
    ]


def decode(folder: Path, sources: tuple[Source, ...] = SOURCES) -> dict[str, list[Recording]]:
    kinds = {"notes": sampled_notes(folder / SOUNDFONT)}
    for source in sources:
        paths = [path for path in sorted(folder.glob(source.pattern)) if not re.search(source.unwanted, str(path))]
        if not paths:
            raise FileNotFoundError(f"Nothing matches {folder / source.pattern}")
        for path in paths[:: source.every]:
            with soundfile.SoundFile(path) as file:
                length = min(file.frames, LONGEST_SECONDS * file.samplerate)
                file.seek((file.frames - length) // 3)
                samples = file.read(length, dtype="float32", always_2d=True)[:, 0].copy()
                kinds.setdefault(source.kind, []).extend(source.parts(Recording(samples, file.samplerate)))
    return kinds
