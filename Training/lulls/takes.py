"""Takes of real and made-up programme, some with dropouts, as they sound after a codec, a filter or a noisy path."""

import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from numpy.random import Generator
from scipy import signal

from floor.recordings import Signal

TAKE_SECONDS, LONGEST_PART_SECONDS = 20, 8
RATES_HZ = (8000, 16000, 22050, 32000, 44100, 44100, 44100, 48000, 48000, 48000, 48000, 96000)

# Kind, files, and how many takes are drawn from them.
SOURCES = (
    ("volunteers", "rsample-100-cv-corpus-6.1-2020-12-11/[a-p]*/clips/*.mp3", 170),
    ("speech", "Resemblyzer/audio_data/librispeech_train*/**/*.flac", 100),
    ("speech", "dataset-voice-[kf]*/[vw]*/*.[fw]*", 40),
    ("music", "tabletop-club/assets/TabletopClub/music/*.ogg", 70),
    ("music", "drascula-music/usr/share/scummvm/drascula/audio/*.ogg", 60),
    ("music", "singularity-music/usr/share/games/singularity/music/*.ogg", 40),
    ("music", "sonic-pi-samples/usr/share/sonic-pi/samples/*.flac", 80),
    ("music", "lmms-common/usr/share/lmms/samples/[bl]*/*.ogg", 40),
    ("music", "ESC-10/*/*.ogg", 30),
)
MADE_UP_TAKES, SEQUENCED_TAKES = 120, 40
HITS = "sonic-pi-samples/usr/share/sonic-pi/samples/[bdest]*.flac"


@dataclass(frozen=True)
class Take:
    kind: str
    samples: Signal
    rate_hz: int

    # The start and end of each dropout, with the part of its fades that is below 80%.
    dropouts: list[tuple[int, int]]


def log_uniform(random: Generator, low: float, high: float) -> float:
    return float(low * (high / low) ** random.random())


def ffmpeg(data: bytes, *options: str) -> bytes:
    return subprocess.run(["ffmpeg", "-v", "error", *options], input=data, capture_output=True, check=True).stdout


def raw(rate_hz: int) -> tuple[str, ...]:
    return ("-f", "f32le", "-ar", str(rate_hz))


def joined(random: Generator, paths: list[Path], rate_hz: int) -> Signal:
    parts: list[Signal] = []
    while sum(map(len, parts)) < TAKE_SECONDS * rate_hz:
        with soundfile.SoundFile(paths[random.integers(len(paths))]) as file:
            length = min(file.frames, LONGEST_PART_SECONDS * file.samplerate)
            file.seek(random.integers(file.frames - length + 1))
            part = file.read(length, dtype="float32", always_2d=True)[:, 0]
            part = signal.resample_poly(part, rate_hz // 50, file.samplerate // 50)
        parts += [
            part * log_uniform(random, 0.2, 0.8) / (np.abs(part).max() + 1e-9),
            np.zeros(rate_hz // 8, np.float32),
        ]
    return np.concatenate(parts, dtype=np.float32)


def phrase(random: Generator, recorded: Signal, rate_hz: int) -> Iterator[Signal]:
    """Notes with rests that are meant: faded, or so close together that they are a rhythm."""
    note_seconds, rest_seconds = log_uniform(random, 0.03, 0.6), log_uniform(random, 0.003, 0.1)
    pitch_hz, shape, duty = log_uniform(random, 35, 1200), random.integers(6), log_uniform(random, 0.02, 0.5)
    is_rhythm = note_seconds < min(0.24, 6 * rest_seconds) and shape < 5
    attack, release = (log_uniform(random, 1e-5 if is_rhythm else 0.002, 0.012) for _ in range(2))
    attack = min(attack, 1e-4) if random.random() < 0.3 else attack
    decay_per_second, steps = random.choice([0, log_uniform(random, 1, 30)]), random.choice([1, 12])
    seconds = np.arange(int(note_seconds * rate_hz)) / rate_hz
    start = random.integers(len(recorded) - 3 * rate_hz)
    for _ in range(int(0.4 / (note_seconds + rest_seconds)) + 2):
        cycles = pitch_hz * 2 ** (random.integers(steps) / 12) * seconds + random.choice([0, random.random()])
        sine = np.sin(2 * np.pi * cycles)
        waves = (sine, (sine + np.sin(10.1 * cycles)) / 2, cycles % 1 - 0.5, np.sign(sine), 1.0 * (cycles % 1 < duty))
        wave = waves[shape] if shape < len(waves) else recorded[start : start + len(seconds)]
        envelope = np.minimum(1, np.minimum(seconds / attack, seconds[::-1] / release))
        yield 0.4 * wave * envelope * np.exp(-decay_per_second * seconds)
        yield np.zeros(int(rest_seconds * rate_hz), np.float32)
        start += len(seconds) + int(rest_seconds * rate_hz)
    yield np.zeros(rate_hz // 8, np.float32)


def made_up(random: Generator, recorded: Signal, rate_hz: int) -> Signal:
    parts: list[Signal] = []
    while sum(map(len, parts)) < len(recorded):
        notes = np.concatenate(list(phrase(random, recorded, rate_hz)))
        cutoff = log_uniform(random, 0.02, 0.9)
        parts.append(signal.lfilter(*signal.butter(2, cutoff), notes) if random.random() < 0.4 else notes)
    return np.concatenate(parts, dtype=np.float32)


def gated(random: Generator, samples: Signal, rate_hz: int) -> Signal:
    gate = (
        f"agate=threshold={log_uniform(random, 0.005, 0.08)}:range={random.choice([0, 0, 0.02])}"
        f":ratio={log_uniform(random, 4, 9000)}:attack={log_uniform(random, 0.1, 10)}"
        f":release={log_uniform(random, 10, 150)}"
    )
    return np.frombuffer(ffmpeg(samples.tobytes(), *raw(rate_hz), "-i", "-", "-af", gate, *raw(rate_hz), "-"), "<f4")


def drop_out(random: Generator, samples: Signal, rate_hz: int, is_lossy: bool) -> list[tuple[int, int]]:
    """In place. Long fades are left to short dropouts in noise or a codec: in clean silence they are meant."""
    dropouts, start = [], rate_hz // 3
    while start < len(samples) - rate_hz:
        seconds = log_uniform(random, 0.0025, random.choice([0.03, 0.1]))
        longest_fade_seconds = 0.004 if is_lossy and seconds < 0.03 else 0.0008
        fade = int(rate_hz * random.uniform(0, longest_fade_seconds)) if random.random() < 0.3 else 0
        end = start + int(seconds * rate_hz)
        left = log_uniform(random, 0.003, 0.05) if random.random() < 0.1 else 0
        ramp = np.linspace(left, 1, fade + 2)[1:-1]
        samples[start - fade : end + fade] *= np.r_[ramp[::-1], np.full(end - start, left), ramp]
        dropouts.append((start - int(0.8 * fade), end + int(0.8 * fade)))
        start = end + int(rate_hz * max(min(8 * seconds, 0.3), log_uniform(random, 0.04, 0.5)))
    return dropouts


def coded(random: Generator, samples: Signal, rate_hz: int) -> Signal:
    codec, container = (("libmp3lame", "mp3"), ("aac", "adts"), ("libopus", "ogg"))[random.integers(3)]
    bits = str(int(log_uniform(random, 40e3, 160e3) * min(1, rate_hz / 44100)))
    packed = ffmpeg(samples.tobytes(), *raw(rate_hz), "-i", "-", "-c:a", codec, "-b:a", bits, "-f", container, "-")
    decoded = np.frombuffer(ffmpeg(packed, "-i", "-", *raw(rate_hz), "-"), "<f4")

    # In a pipe, most codecs cannot say how late they are.
    start = int(np.argmax(np.abs(samples[: -2 * rate_hz])))
    part, later = samples[start : start + rate_hz], decoded[start : start + rate_hz + rate_hz // 4]
    return decoded[np.argmax(signal.correlate(later, part, "valid")) :]


def passed_on(random: Generator, samples: Signal, rate_hz: int, path: str) -> Signal:
    if path == "high-pass" or random.random() < 0.1:
        cutoff_hz = log_uniform(random, 5, 60)
        samples = signal.lfilter(*signal.butter(random.choice([1, 1, 2]), cutoff_hz, "high", fs=rate_hz), samples)
    if path == "resampler":
        up, down = ((2, 3), (147, 160), (160, 147), (1, 3), (2, 1))[random.integers(5)]
        samples = signal.resample_poly(signal.resample_poly(samples, up, down), down, up)
    if path == "noise":
        noise = signal.lfilter([1], [1, -random.uniform(0, 0.99)], random.standard_normal(len(samples)))
        samples = samples + noise * samples.std() / noise.std() * log_uniform(random, 1e-3, 0.05)
    if path == "codec":
        samples = coded(random, samples.astype(np.float32), rate_hz)
    if path == "dither" or random.random() < 0.4:
        dither = random.triangular(-1, 0, 1, len(samples)) if path == "dither" else 0
        samples = (np.round(32768 * samples + dither) / 32768).astype(np.float32)
    return samples.astype(np.float32)


def make_take(random: Generator, kind: str, paths: list[Path]) -> Take:
    rate_hz = int(random.choice(RATES_HZ))
    samples = joined(random, paths, rate_hz)
    path = random.choice(["codec", "high-pass", "resampler", "noise", "dither"], p=[0.5, 0.15, 0.15, 0.1, 0.1])
    dropouts = []
    if kind == "made up":
        samples = made_up(random, samples, rate_hz)
    elif kind != "music" and random.random() < 0.25:
        samples = gated(random, samples, rate_hz)
    elif random.random() < 0.8:
        dropouts = drop_out(random, samples, rate_hz, path in ("codec", "noise"))
    is_pristine = not dropouts and random.random() < 0.4
    return Take(kind, samples if is_pristine else passed_on(random, samples, rate_hz, path), rate_hz, dropouts)


def pristine_take(random: Generator, kind: str, paths: list[Path]) -> Take:
    """False alarms are rare, so it takes much undamaged audio to learn them."""
    rate_hz = int(random.choice(RATES_HZ))
    return Take(kind, joined(random, paths, rate_hz), rate_hz, [])


def sequenced_take(random: Generator, paths: list[Path]) -> Take:
    """A sampler's hits, each of which cuts off the last. Many start a little late."""
    rate_hz, parts = 44100, []
    for _ in range(TAKE_SECONDS):
        kit = [soundfile.read(paths[i], rate_hz, always_2d=True)[0][:, 0] for i in random.integers(len(paths), size=3)]
        kit = [np.pad(hit, (int(random.integers(400) * random.integers(2)), rate_hz)) for hit in kit]
        step = int(rate_hz * log_uniform(random, 0.06, 0.25))
        parts += [kit[random.integers(len(kit))][: step * random.integers(1, 3)] for _ in range(6)]
    samples = np.concatenate([part / 2 for part in parts], dtype=np.float32)
    path = random.choice(["codec", "dither", "none"])
    return Take("made up", passed_on(random, samples, rate_hz, path), rate_hz, [])


def make_takes(folder: Path, random: Generator) -> Iterator[Take]:
    hits = sorted(folder.glob(HITS))
    yield from (sequenced_take(random, hits) for _ in range(SEQUENCED_TAKES))
    for kind, pattern, count in (*SOURCES, ("made up", SOURCES[3][1], MADE_UP_TAKES)):
        paths = sorted(folder.glob(pattern))
        if not paths:
            raise FileNotFoundError(f"Nothing matches {folder / pattern}")
        for _ in range(count):
            yield make_take(random, kind, paths)
            if kind != "made up":
                yield pristine_take(random, kind, paths)
