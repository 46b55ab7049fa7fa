"""Mixes a new voice, room and noise for every example."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from .corpus import FULL_SCALE, STORED_RATE_HZ, Group, Signal

RATE_HZ = 16000

Spectrum = NDArray[np.complex64]

SPEECH_SHARES = {"crowd": 0.5, "books": 0.33, "studio": 0.17}
HELD_OUT_SPEECH_SHARES = {"crowd": 0.6, "books": 0.4}


def rms(samples: Signal) -> float:
    return float(np.sqrt(samples @ samples / len(samples))) + 1e-9


class Scenes:
    """Pairs of clean and noisy speech, scaled so that the voice's RMS is 1."""

    def __init__(self, corpus: Path, samples: int, seed: int, held_out: bool = False) -> None:
        part = "held-out" if held_out else "training"
        names = (path.name.split(".")[1] for path in corpus.glob(f"{part}.*.ends.npy"))
        self.groups = {name: Group(corpus, f"{part}.{name}") for name in names}
        self.speech_shares = HELD_OUT_SPEECH_SHARES if held_out else SPEECH_SHARES
        self.length = samples
        self.random = np.random.default_rng(seed)
        self.seconds = (np.arange(samples) / RATE_HZ).astype(np.float32)
        self.hertz = fft.rfftfreq(samples, 1 / RATE_HZ).astype(np.float32)
        self.octaves = np.log2(np.maximum(self.hertz, 15) / 1000)

    def chance(self, probability: float) -> bool:
        return bool(self.random.random() < probability)

    def log_uniform(self, low: float, high: float) -> float:
        return float(np.exp(self.random.uniform(np.log(low), np.log(high))))

    def white(self, count: int) -> Signal:
        return self.random.standard_normal(count, dtype=np.float32)

    def wander(self, rate_hz: float) -> Signal:
        """A slow random curve of about unit size."""
        knots = self.white(int(self.seconds[-1] * rate_hz) + 2)
        return np.interp(self.seconds * rate_hz, np.arange(len(knots)), knots).astype(np.float32)

    def equaliser(self, depth_db: float, tilt_db_per_octave: float = 0) -> Signal:
        knots = np.linspace(-6, 3, self.random.integers(4, 14))
        levels_db = depth_db * self.white(len(knots)) + tilt_db_per_octave * np.maximum(knots, -4.5)
        return np.interp(self.octaves, knots, 10 ** (levels_db / 20)).astype(np.float32)

    def room(self, direct_to_diffuse_db: float) -> Spectrum:
        decay_seconds = self.random.uniform(0.15, 0.9)
        count = int(decay_seconds * RATE_HZ)
        response = self.white(count) * np.exp(-6.9 / decay_seconds * self.seconds[:count])
        response[: self.random.integers(30, 200)] = 0
        response *= 10 ** (-direct_to_diffuse_db / 20) / np.linalg.norm(response)
        response[0] = 1
        return np.asarray(fft.rfft(response, self.length))

    def played(self, fill: Callable[[int], Signal], speed: float) -> Spectrum:
        """The spectrum of stored audio played at about that speed. `fill` gives as many samples as it is asked for."""
        source = fft.rfft(fill(fft.next_fast_len(int(self.length * speed * STORED_RATE_HZ / RATE_HZ), real=True)))
        spectrum = np.zeros(len(self.hertz), np.complex64)
        shared = min(len(source), len(spectrum))
        spectrum[:shared] = source[:shared]
        return spectrum

    def speech_group(self) -> Group:
        return self.groups[self.random.choice(list(self.speech_shares), p=list(self.speech_shares.values()))]

    def utterances(self, count: int) -> Signal:
        group, samples = self.speech_group(), np.zeros(count, np.float32)
        starts_in_pause = self.chance(0.65)
        position = int(self.random.uniform(0, 0.25) * count) if starts_in_pause else 0
        while position < 0.9 * count:
            clip = group.draw(self.random)
            if position == 0 or (len(clip) > 2 * count and self.chance(0.6)):
                clip = clip[self.random.integers(max(1, len(clip) - count // 2)) :]
            part = clip[: count - position]
            samples[position : position + len(part)] = part / FULL_SCALE
            samples[position : position + 200] *= np.linspace(0, 1, 200, dtype=np.float32)
            position += len(part) + int(self.random.uniform(0.1, 1) * STORED_RATE_HZ)
        samples[-200:] *= np.linspace(1, 0, 200, dtype=np.float32)
        return samples

    def looped(self, name: str, count: int) -> Signal:
        clip = self.groups[name].draw(self.random)
        if len(clip) < count:
            gap = int(self.random.integers(STORED_RATE_HZ)) if self.chance(0.5) else 0
            clip = np.tile(np.pad(clip, (0, gap)), count // len(clip) + 2)
        start = self.random.integers(len(clip) - count + 1)
        return clip[start : start + count].astype(np.float32)

    def harmonics(self, pitch_hz: Signal) -> Signal:
        """Every harmonic below the Nyquist frequency at equal strength: Dirichlet's kernel."""
        half_phase = (np.pi * (np.cumsum(pitch_hz / RATE_HZ, dtype=np.float64) % 1) + 1e-4).astype(np.float32)
        order = 2 * int(RATE_HZ / 2 / pitch_hz.max()) + 1
        return np.asarray(np.clip(np.sin(order * half_phase) / np.sin(half_phase), -order, order) - 1) / order**0.5

    def vowel(self) -> Spectrum:
        size = self.random.uniform(0.9, 1.2)
        response = (1 / (1 + 1j * self.hertz / self.log_uniform(150, 1500))).astype(np.complex64)
        for low_hz, high_hz in ((280, 850), (850, 2200), (2300, 3000), (3200, 3900), (4300, 4900), (5400, 6000)):
            centre_hz = size * self.random.uniform(low_hz, high_hz)
            ratio, width_hz = self.hertz / centre_hz, self.random.uniform(50, 130) + 0.04 * centre_hz
            response /= 1 - ratio**2 + 1j * ratio * (width_hz / centre_hz)
        return response * (1 + (self.hertz / 3500) ** 4)

    def song_or_laughter(self) -> Spectrum:
        """A source and filter model, for the held notes and breathy bursts that read speech lacks."""
        pitch_hz = self.log_uniform(100, 600)
        if self.chance(0.7):
            notes = self.random.integers(-5, 6, 16)[(self.seconds * self.log_uniform(0.3, 3)).astype(int) % 16]
            glide = np.convolve(np.pad(notes[::64], 10, "edge"), np.hanning(21) / 10, "valid").repeat(64)
            vibrato = self.random.uniform(0, 0.9) * np.sin(2 * np.pi * self.random.uniform(4.5, 7) * self.seconds)
            semitones = glide + vibrato + 0.15 * self.wander(5)
            level, breath = np.clip(1.5 + self.wander(2), 0, 2), self.log_uniform(0.02, 0.2)
        else:
            cycle = (self.seconds * self.random.uniform(4, 6.5) + 0.1 * self.wander(3)) % 1
            semitones = 2 * self.wander(3) - 3 * cycle
            level = np.sin(np.pi * np.minimum(1.6 * cycle, 1)) ** 2 * np.clip(1 + self.wander(1.5), 0, 2)
            breath = self.log_uniform(0.2, 0.8)
        pitches = (pitch_hz * 2 ** ((semitones + 0.06 * self.wander(70)) / 12)).astype(np.float32)
        onset = np.clip((self.seconds - self.random.uniform(-0.3, 0.8)) * 15, 0, 1)
        source = (self.harmonics(pitches) + breath * self.white(self.length)) * level * onset
        blend = np.clip(0.5 + self.wander(2), 0, 1)
        return np.asarray(fft.rfft(source * blend) * self.vowel() + fft.rfft(source * (1 - blend)) * self.vowel())

    def voice(self) -> Signal:
        if self.chance(0.05):
            spectrum = self.song_or_laughter()
        else:
            speed = self.log_uniform(0.86, 1.16) if self.chance(0.93) else self.log_uniform(0.75, 1.5)
            spectrum = self.played(self.utterances, speed)
        spectrum *= self.equaliser(self.random.uniform(0, 5), self.random.normal(-0.3, 1))
        # Below any voice's pitch lies only the rumble of the room where it was recorded.
        spectrum *= 1 / (1 + (50 / np.maximum(self.hertz, 1)) ** 6)
        if self.chance(0.2):
            spectrum *= self.room(self.random.uniform(2, 20))
        return np.asarray(fft.irfft(spectrum), np.float32)

    def recorded(self, name: str) -> Spectrum:
        spectrum = self.played(lambda count: self.looped(name, count), self.log_uniform(0.7, 1.4))
        return spectrum * self.room(self.random.uniform(-5, 15)) if self.chance(0.2) else spectrum

    def babble(self) -> Spectrum:
        def talkers(count: int) -> Signal:
            names = self.random.choice(["crowd", "books"], self.random.integers(4, 12))
            clips = (self.looped(name, count) for name in names)
            return np.asarray(sum(clip * (self.log_uniform(0.5, 1) / rms(clip)) for clip in clips))

        return self.played(talkers, self.log_uniform(0.85, 1.2)) * self.room(self.random.uniform(-12, 2))

    def clatter(self) -> Spectrum:
        def impacts(count: int) -> Signal:
            samples = np.zeros(count, np.float32)
            for start in self.random.integers(count, size=self.random.integers(1, 14)):
                hit = self.groups["impacts"].draw(self.random) / FULL_SCALE if self.chance(0.6) else self.struck()
                clip = hit[: count - start]
                samples[start : start + len(clip)] += clip * self.log_uniform(0.1, 1)
            return samples

        return self.played(impacts, self.log_uniform(0.6, 1.6)) * self.room(self.random.uniform(-5, 20))

    def struck(self) -> Signal:
        decay_seconds = self.log_uniform(0.002, 0.12)
        seconds = self.seconds[: int(6 * decay_seconds * RATE_HZ)]
        ring = sum(np.sin(2 * np.pi * self.log_uniform(60, 7500) * seconds) for _ in range(4)) * self.random.random()
        thud = self.white(len(seconds)) * np.exp(-seconds / decay_seconds * self.log_uniform(0.3, 10))
        return np.asarray(0.3 * (ring + thud) * np.exp(-seconds / decay_seconds))

    def coloured(self) -> Spectrum:
        samples = self.white(self.length)
        if self.chance(0.5):
            samples *= np.exp(self.random.uniform(0, 0.9) * self.wander(self.log_uniform(0.5, 20)))
        return np.asarray(fft.rfft(samples) * self.equaliser(4, self.random.uniform(-7, 1)))

    def drone(self) -> Spectrum:
        pitch_hz = self.log_uniform(25, 130) if self.chance(0.6) else self.log_uniform(700, 7000)
        samples = self.harmonics(pitch_hz * (1 + self.log_uniform(1e-4, 0.02) * self.wander(1)))
        ragged = np.exp(np.interp(self.hertz / pitch_hz, np.arange(330), self.white(330))).astype(np.float32)
        return np.asarray(fft.rfft(samples) * ragged * self.equaliser(5, self.random.uniform(-8, 0)))

    def noise(self) -> Signal:
        kinds: tuple[tuple[float, Callable[[], Spectrum]], ...] = (
            (0.27, lambda: self.recorded("places")),
            (0.15, lambda: self.recorded("ambience")),
            (0.16, lambda: self.recorded("events")),
            (0.04, lambda: self.recorded("music")),
            (0.12, self.babble),
            (0.11, self.clatter),
            (0.12, self.coloured),
            (0.03, self.drone),
        )
        total = np.zeros(len(self.hertz), np.complex64)
        for index in self.random.choice(len(kinds), self.random.integers(1, 4), p=[share for share, _ in kinds]):
            spectrum = kinds[index][1]() * self.equaliser(self.random.uniform(0, 6), self.random.normal(-1, 2))
            total += spectrum * (self.log_uniform(0.2, 1) / (np.linalg.norm(spectrum) + 1e-9))
        if self.chance(0.25):
            rumble = fft.rfft(self.white(self.length)) / (1 + (self.hertz / self.log_uniform(15, 150)) ** 2)
            total += rumble * (self.log_uniform(0.3, 3) * np.linalg.norm(total) / np.linalg.norm(rumble))
        return np.asarray(fft.irfft(total), np.float32)

    def example(self, nyquist_hz: float) -> tuple[Signal, Signal]:
        clean, noise = self.voice(), self.noise()
        snr_db = self.random.uniform(-4, 20) if self.chance(0.88) else self.random.uniform(20, 55)
        clean /= rms(clean)
        noise *= 10 ** (-snr_db / 20) / rms(noise)
        pair = np.stack([clean, noise])
        if self.chance(0.02):
            pair[0] = 0
        if self.chance(0.02):
            pair[1] += self.log_uniform(0.01, 1)
        if nyquist_hz < RATE_HZ / 2 or self.chance(0.04):
            pair = fft.irfft(fft.rfft(pair) * (self.hertz < min(nyquist_hz, self.random.uniform(3400, 7800))))
        if self.chance(0.04):
            pair[:, : self.random.integers(self.length // 4)] *= 0 if self.chance(0.5) else 1e-3
        return pair[0], pair[0] + pair[1]

    def batch(self, clips: int) -> tuple[Signal, Signal, Signal]:
        """Clean clips, noisy clips and each one's Nyquist frequency: a few stand for lower sample rates."""
        nyquists_hz = self.random.choice([RATE_HZ / 2, 5512, 4000], clips, p=[0.95, 0.01, 0.04]).astype(np.float32)
        clean, noisy = np.stack([self.example(nyquist_hz) for nyquist_hz in nyquists_hz], 1)
        return clean, noisy, nyquists_hz

    def trial(self) -> tuple[Signal, Signal]:
        """Speech and one or two noises just as they were recorded, at 0 to 20 dB."""
        clean = fft.irfft(self.played(self.utterances, 1))
        noise = fft.irfft(self.played(lambda count: self.looped("places", count), 1))
        noise /= rms(noise)
        if self.chance(0.5):
            event = fft.irfft(self.played(lambda count: self.looped("events", count), 1))
            noise = 0.3 * noise + event / rms(event)
        clean /= rms(clean)
        return clean, clean + noise * (10 ** (-self.random.uniform(0, 20) / 20) / rms(noise))
