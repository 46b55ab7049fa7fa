"""Programme that was clipped, or only limited, saturated or synthesised, and then filtered, resampled or encoded."""

import subprocess
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile
from numpy.typing import NDArray
from scipy import fft, ndimage, signal

from floor.recordings import Signal
from floor.sounds import Sounds, normalised

# Extension, encoder, and the range of bit rates for each sample a second.
CODECS = (
    ("mp3", "libmp3lame", 1.0, 4.0),
    ("m4a", "aac", 1.1, 3.2),
    ("opus", "libopus", 0.5, 2.7),
    ("ogg", "libvorbis", 1.4, 2.8),
)


@dataclass
class Scene:
    """`cut` is 1 or -1 at each sample that was clipped."""

    kind: str
    samples: Signal
    cut: NDArray[np.int8]
    rate_hz: int


def oscillators(sounds: Sounds) -> Signal:
    """A tune or a chord of pulses, sawtooths or triangles, with envelopes, through a filter."""
    random, seconds = sounds.random, sounds.seconds
    note_seconds, root_hz = sounds.log_uniform(0.08, 4), sounds.log_uniform(35, 900)
    note = (seconds / note_seconds).astype(int)
    hz = root_hz * 2 ** (random.integers(0, 15, note[-1] + 1) / 12)[note]
    hz *= 1 + sounds.chance(0.3) * 0.01 * np.sin(35 * seconds)
    width = random.choice([0.5, random.uniform(0.1, 0.5)]) + sounds.chance(0.2) * 0.08 * np.sin(3 * seconds)
    shape, sound = random.choice(["pulse", "pulse", "pulse", "saw", "triangle"]), np.zeros(sounds.length)
    for step in random.choice([0, 0.08, 4, 7, 12, -12], random.choice([1, 1, 1, 2, 3]), replace=False):
        phase = np.cumsum(hz * 2 ** (step / 12)) / sounds.rate_hz % 1
        sound += (
            np.sign(width - phase) if shape == "pulse" else 2 * phase - 1 if shape == "saw" else abs(4 * phase - 2) - 1
        )
    if sounds.chance(0.5):
        sound *= np.exp(-(seconds % note_seconds) * sounds.log_uniform(0.1, 10))
    cutoff_hz = min(0.4 * sounds.rate_hz, root_hz * sounds.log_uniform(3, 200))
    design = signal.butter if sounds.chance(0.5) else signal.bessel
    tune = normalised(signal.lfilter(*design(random.integers(1, 5), cutoff_hz, fs=sounds.rate_hz), sound))
    return tune + np.float32(sounds.log_uniform(0.03, 0.7)) * sounds.music() if sounds.chance(0.35) else tune


def synthesised(sounds: Sounds) -> Signal:
    if sounds.chance(0.8):
        return oscillators(sounds)
    if sounds.chance(0.7):
        return sounds.equalised(sounds.played(sounds.pick("synths"), 1), sounds.random.uniform(0, 2))

    # Timecode and other data.
    turns = sounds.random.random(sounds.length) < 0.5
    turns[::2] = True
    levels = (np.cumsum(turns) % 2 * 2.0 - 1)[(sounds.seconds * sounds.log_uniform(200, 5000)).astype(int)]
    return normalised(ndimage.gaussian_filter1d(levels, sounds.log_uniform(0.3, 3)))


def limited(sounds: Sounds, samples: Signal, ceiling: float) -> Signal:
    attack = int(sounds.log_uniform(4e-4, 8e-3) * sounds.rate_hz) | 1
    release = np.arange(len(samples)) / (sounds.rate_hz * sounds.log_uniform(0.01, 0.5))
    needed = ndimage.maximum_filter1d(np.log(np.maximum(abs(samples) / ceiling, 1)), attack)
    held = np.maximum.accumulate(needed + release) - release
    result: Signal = samples * np.exp(-ndimage.uniform_filter1d(held, attack))
    return result


def softened(samples: Signal, hardness: float) -> Signal:
    """Saturates at 1. A hardness of 2.6 is much like tanh."""
    return (samples / (1 + abs(samples).astype(np.float64) ** hardness) ** (1 / hardness)).astype(np.float32)


def for_a_call(sounds: Sounds, samples: Signal) -> Signal:
    """A noise suppressor and a gain control leave the spectrum and the level a little uneven."""
    ripple_db = np.interp(sounds.octaves, np.arange(-4, 5), sounds.random.normal(0, sounds.log_uniform(0.3, 2), 9))
    result: Signal = fft.irfft(fft.rfft(samples) * 10 ** (ripple_db / 20), sounds.length)
    return result * np.exp(sounds.log_uniform(0.01, 0.06) * sounds.wander(sounds.log_uniform(3, 20)))


def treated(sounds: Sounds) -> Scene:
    kind = str(
        sounds.random.choice(["clipped", "clean", "limited", "saturated", "synthesised"], p=[0.3, 0.17, 0.1, 0.13, 0.3])
    )

    # Saturated music is meant to be so, and saturated speech seldom is.
    is_speech = kind != "synthesised" and sounds.chance({"saturated": 0.05, "clipped": 0.55}.get(kind, 0.42))
    samples = synthesised(sounds) if kind == "synthesised" else sounds.speech() if is_speech else sounds.music()
    cut = np.zeros(sounds.length, np.int8)
    level = float(np.quantile(abs(samples[::7]), 1 - sounds.log_uniform(0.004, 0.5))) + 1e-6
    if kind == "clipped":
        low = -level * sounds.random.choice([1, 1, sounds.log_uniform(0.6, 2)])
        cut = (samples > level).astype(np.int8) - (samples < low)
        rails = np.where(samples > 0, level, -low).astype(np.float32)
        samples = (
            rails * softened(samples / rails, sounds.log_uniform(4 if is_speech else 7, 20))
            if sounds.chance(0.4 if is_speech else 0.15)
            else samples.clip(low, level)
        )
    elif kind == "limited":
        samples = limited(sounds, samples, level)
    elif kind == "saturated":
        driven = samples / level * sounds.log_uniform(0.7, 5)
        samples = np.tanh(driven) if sounds.chance(0.6) else softened(driven, sounds.random.uniform(1, 3))
    if is_speech and sounds.chance(0.35):
        samples = for_a_call(sounds, samples)
    return Scene(kind, (0.5 * samples / (abs(samples).max() + 1e-9)).astype(np.float32), cut, sounds.rate_hz)


def passed_on(sounds: Sounds, scene: Scene) -> Scene:
    """Through a coupling capacitor, a resampler, a gain control and hiss, or some of them."""
    samples, rate_hz = scene.samples, scene.rate_hz
    if sounds.chance(0.35):
        order, cutoff_hz = (1, sounds.log_uniform(2, 60)) if sounds.chance(0.75) else (2, sounds.log_uniform(5, 60))
        samples = signal.lfilter(*signal.butter(order, cutoff_hz, "high", fs=rate_hz), samples)
    if sounds.chance(0.45):
        cutoff_hz = min(0.45 * rate_hz, sounds.log_uniform(3400, 24000))
        samples = signal.oaconvolve(
            samples, signal.firwin(int(10 * rate_hz / cutoff_hz) | 1, cutoff_hz, fs=rate_hz), "same"
        )
    if sounds.chance(0.25):
        samples = samples * np.exp(sounds.log_uniform(0.01, 0.12) * sounds.wander(sounds.log_uniform(0.5, 4)))
    if sounds.chance(0.25):
        samples = samples + sounds.log_uniform(2e-4, 6e-3) * sounds.equalised(
            sounds.white(), 2, sounds.random.uniform(-4, 0)
        )
    return Scene(scene.kind, samples.astype(np.float32), scene.cut, rate_hz)


def encode(sounds: Sounds, scenes: list[Scene]) -> None:
    """All in one file, as starting the codec takes longer than a scene does."""
    extension, encoder, least, most = CODECS[sounds.random.choice(len(CODECS), p=[0.4, 0.25, 0.25, 0.1])]
    bit_rate = int(sounds.rate_hz * sounds.log_uniform(least, most))
    with TemporaryDirectory() as folder:
        plain, packed = Path(folder, "plain.wav"), Path(folder, f"packed.{extension}")
        soundfile.write(plain, np.concatenate([scene.samples for scene in scenes]), sounds.rate_hz, "FLOAT")
        ffmpeg = ["ffmpeg", "-v", "error", "-y", "-i"]
        subprocess.run([*ffmpeg, plain, "-c:a", encoder, "-b:a", str(bit_rate), packed], check=True)
        subprocess.run([*ffmpeg, packed, "-ar", str(sounds.rate_hz), "-c:a", "pcm_f32le", plain], check=True)
        decoded = np.resize(soundfile.read(plain, dtype="float32")[0], (len(scenes), sounds.length))
    for scene, samples in zip(scenes, decoded, strict=True):
        scene.samples = samples


def draw(sounds: Sounds, count: int) -> list[Scene]:
    scenes = [passed_on(sounds, treated(sounds)) for _ in range(count)]
    if sounds.rate_hz <= 48000:
        encode(sounds, scenes[: count // 2])
    return scenes
