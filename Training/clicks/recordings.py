"""Decodes the programme and the surface noise that the click networks learn from."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import soundfile
from numpy.typing import NDArray

from floor.recordings import SONIC_PI, SOUNDFONT, sampled_notes

# Floats of either width.
Audio = NDArray[Any]

LONGEST_SECONDS = 24
LMMS = "lmms-common/usr/share/lmms/samples/"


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


# The quality tests use guit_em9 and loop_tabla. Some sounds are left out because they are made of clicks.
SOURCES = (
    Source("speech", "rsample-100-cv-corpus-6.1-2020-12-11/*/clips/*.mp3", every=25),
    Source("speech", "Resemblyzer/audio_data/librispeech_*/**/*.flac", every=3),
    Source("speech", "dataset-voice-kerstin/verified/*.flac", every=40),
    Source("speech", "dataset-voice-nathalie/verified/*.flac", every=40),
    Source("speech", "dataset-voice-flemishguy/wavs/*.wav", every=40),
    Source("speech", "ktuberling-data/usr/share/ktuberling/sounds/[fru][ruk]/*.*", every=8),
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


def decode(folder: Path) -> dict[str, list[Recording]]:
    kinds = {"notes": [Recording(note.samples[None], note.rate_hz) for note in sampled_notes(folder / SOUNDFONT)]}
    for source in SOURCES:
        paths = [path for path in sorted(folder.glob(source.pattern)) if not re.search(source.unwanted, path.name)]
        if not paths:
            raise FileNotFoundError(f"Nothing matches {folder / source.pattern}")
        # libsndfile does not open every kind of Ogg.
        for path in paths[:: source.every]:
            try:
                kinds.setdefault(source.kind, []).append(read(path))
            except soundfile.LibsndfileError as error:
                print(f"Left out: {error}")
    return kinds
