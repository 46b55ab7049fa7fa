"""Decodes the programme and the surface noise that the click networks learn from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from numpy.typing import NDArray

from floor.recordings import SONIC_PI, SOUNDFONT, sampled_notes

# Floats of either width.
Audio = NDArray[Any]

LONGEST_SECONDS = 24
LEAST_PASSAGE_SECONDS = 6
LMMS = "lmms-common/usr/share/lmms/samples/"

# Speakers of these languages are kept out of training, in the sources that are sorted by language.
HELD_OUT = re.compile(r"[/_](de|el|es|he|hu|it|lt)(/|\.ogg)")


@dataclass(frozen=True)
class Recording:
    """The axes are channel and sample."""

    samples: Audio
    rate_hz: int


@dataclass(frozen=True)
class Source:
    kind: str
    pattern: str
    unwanted: str = "^$"
    every: int = 1

    # For single words: what names their speaker, whose words are joined into passages.
    speaker: str = ""


# The quality tests use guit_em9 and loop_tabla. Some sounds are left out because they are made of clicks.
SOURCES = (
    Source("speech", "rsample-100-cv-corpus-6.1-2020-12-11/*/clips/*.mp3", every=8),
    Source("speech", "Resemblyzer/audio_data/librispeech_*/**/*.flac", every=3),
    Source("speech", "dataset-voice-kerstin/verified/*.flac", every=20),
    Source("speech", "dataset-voice-nathalie/verified/*.flac", every=20),
    Source("speech", "dataset-voice-flemishguy/wavs/*.wav", every=20),
    Source("speech", "ktuberling-data/usr/share/ktuberling/sounds/??/*.ogg", speaker=r"sounds/\w+"),
    Source("speech", "klettres-data/usr/share/klettres/*/*/*.ogg", speaker=r"klettres/\w+"),
    Source(
        "speech", "tuxpaint-stamps-default/usr/share/tuxpaint/stamps/**/*_desc_??.ogg", every=5, speaker=r"\w\w\.ogg"
    ),
    Source("music", "wesnoth-1.16-music/usr/share/games/wesnoth/1.16/data/core/music/*.ogg", "silence"),
    Source("music", "singularity-music/usr/share/games/singularity/music/*.ogg", every=2),
    Source("music", "hyperrogue-music/usr/share/hyperrogue/music/*.ogg"),
    Source("music", "drascula-music/usr/share/scummvm/drascula/audio/*.ogg", every=2),
    Source("music", "tabletop-club/assets/TabletopClub/music/*.ogg"),
    Source("loops", SONIC_PI + "[agl][muo][bio][ipt]_*.flac", "printer|weirdo|mehackit|electric|em9|loop_tabla"),
    Source("loops", LMMS + "[bl][ea][ast][tsi][sln]*/*.ogg"),
    Source("hits", SONIC_PI + "[bdepst]*_*.flac", "tick|till|door"),
    Source("hits", "hydrogen-data/usr/share/hydrogen/data/drumkits/GMRockKit/*.wav"),
    Source("hits", LMMS + "drums/[b-hn-z]*.ogg"),
    Source("surface", SONIC_PI + "vinyl_hiss.flac"),
    Source("surface", "Tumult/Samples/vinyl/vinyl3*.wav"),
    Source("surface", "Tumult/Samples/static/static3*.wav"),
)


def read(path: Path) -> Recording:
    with soundfile.SoundFile(path) as file:
        length = min(file.frames, LONGEST_SECONDS * file.samplerate)
        file.seek((file.frames - length) // 3)
        return Recording(file.read(length, dtype="float32", always_2d=True).T[:2].copy(), file.samplerate)


def passages(words: list[Recording]) -> Iterator[Recording]:
    for rate_hz, alike in groupby(words, lambda word: word.rate_hz):
        parts: list[Audio] = []
        for word in alike:
            parts.append(word.samples[:1])
            if sum(part.size for part in parts) > LEAST_PASSAGE_SECONDS * rate_hz:
                yield Recording(np.concatenate(parts, axis=1), rate_hz)
                parts = []


def decode(folder: Path) -> dict[str, list[Recording]]:
    kinds = {"notes": [Recording(note.samples[None], note.rate_hz) for note in sampled_notes(folder / SOUNDFONT)]}
    for source in SOURCES:
        paths = [path for path in sorted(folder.glob(source.pattern)) if not re.search(source.unwanted, path.name)]
        if not paths:
            raise FileNotFoundError(f"Nothing matches {folder / source.pattern}")

        speakers: dict[str, list[Recording]] = {}
        for path in paths[:: source.every]:
            name = path.relative_to(folder).as_posix()
            if source.kind == "speech" and HELD_OUT.search(name):
                continue
            # libsndfile does not open every kind of Ogg.
            try:
                speakers.setdefault(re.findall(source.speaker, name)[0], []).append(read(path))
            except soundfile.LibsndfileError as error:
                print(f"Left out: {error}")
        for recordings in speakers.values():
            kinds.setdefault(source.kind, []).extend(passages(recordings) if source.speaker else recordings)
    return kinds
