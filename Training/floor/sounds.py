"""Draws endless programme and noise from the recordings and from formulas."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from .recordings import Recording, Signal


def normalised(samples: Signal) -> Signal:
    return (samples / (np.sqrt(np.mean(np.square(samples, dtype=np.float64))) + 1e-12)).astype(np.float32)


class Sounds:
    """Each sound has `length` samples at `rate_hz`, and an RMS of 1."""

    def __init__(
        self, kinds: dict[str, list[Recording]], rate_hz: int, length: int, random: np.random.Generator
    ) -> None:
        self.kinds, self.rate_hz, self.length, self.random = kinds, rate_hz, length, random
        self.seconds = np.arange(length) / rate_hz
        self.octaves = np.log2(np.maximum(fft.rfftfreq(length, 1 / rate_hz), 3) / 1000).astype(np.float32)
        self.grid = np.linspace(self.octaves[0], self.octaves[-1], 1024)
        self.grid_of_bin = np.searchsorted(self.grid, self.octaves).clip(max=1023)
        self.rooms = [self.room() for _ in range(12)]

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def log_uniform(self, low: float, high: float) -> float:
        return float(np.exp(self.random.uniform(np.log(low), np.log(high))))

    def pick(self, kind: str) -> Recording:
        return self.kinds[kind][self.random.integers(len(self.kinds[kind]))]

    def wander(self, per_second: float) -> Signal:
        """A random line with about unit variance, and this many corners a second."""
        corners = self.random.standard_normal(int(self.seconds[-1] * per_second) + 2)
        return np.interp(self.seconds * per_second, np.arange(len(corners)), corners).astype(np.float32)

    def room(self) -> Signal:
        tail = self.random.standard_normal(self.length) * np.exp(-6.9 * self.seconds / self.log_uniform(0.4, 3))
        tail *= self.log_uniform(0.3, 3) / np.linalg.norm(tail)
        tail[0] = 1
        response: Signal = fft.rfft(tail.astype(np.float32))
        return response

    def equalised(self, spectrum: Signal, depth_db: float, tilt_db: float = 0, resonances: int = 0) -> Signal:
        """Through a random response that tilts by `tilt_db` an octave, perhaps with a low cut or a codec's cut-off."""
        corners = self.random.normal(0, depth_db, self.random.integers(4, 14))
        gain_db = np.interp(self.grid, np.linspace(-7, 4.6, len(corners)), corners) + tilt_db * self.grid
        for _ in range(resonances):
            distance = (self.grid - self.random.uniform(-5, 3.5)) / self.log_uniform(0.03, 0.4)
            gain_db += self.random.uniform(3, 14) / (1 + distance**2)
        if self.chance(0.6 if tilt_db < -1 else 0.25):
            gain_db += self.random.uniform(6, 24) * np.minimum(self.grid - self.random.uniform(-6.5, -2.5), 0)
        if self.chance(0.15):
            gain_db -= np.clip(600 * (self.grid - self.random.uniform(1.7, 4.2)), 0, 70)
        return normalised(
            fft.irfft(spectrum * (10 ** (gain_db / 20)).astype(np.float32)[self.grid_of_bin], self.length)
        )

    def played(self, recording: Recording, octaves: float) -> Signal:
        """The spectrum of an excerpt, looped if need be, at a speed within this many octaves."""
        speed = 2 ** self.random.uniform(-octaves, octaves)
        count = fft.next_fast_len(int(speed * self.length * recording.rate_hz / self.rate_hz), real=True)
        spare = len(recording.samples) - count
        start = self.random.integers(spare) if spare > 0 else 0
        heard = fft.rfft(np.resize(recording.samples[start : start + count], count))[: len(self.octaves)]
        return np.pad(heard, (0, len(self.octaves) - len(heard)))

    def sequence(
        self, notes: list[Recording], apart_seconds: float, unevenness: float, ring_seconds: float
    ) -> Recording:
        rate_hz = notes[0].rate_hz
        tune = np.zeros(int((1.5 * self.seconds[-1] + 1) * rate_hz), np.float32)
        fade = np.minimum(1, np.linspace(8, 0, int(ring_seconds * rate_hz), dtype=np.float32))
        start = 0
        while start < len(tune):
            note = notes[self.random.integers(len(notes))].samples[: min(len(fade), len(tune) - start)]
            gain = np.float32(np.exp(self.random.normal(0, unevenness)))
            tune[start : start + len(note)] += gain * note * fade[-len(note) :]
            start += int(rate_hz * apart_seconds * np.exp(self.random.normal(0, unevenness)))
        return Recording(tune, rate_hz)

    def periodic(self, hz: float, partials: int, tilt: float, bend: Signal) -> Signal:
        numbers = np.arange(1, max(1, min(partials, int(0.45 * self.rate_hz / hz))) + 1)
        heights = numbers**-tilt * np.exp(
            self.random.normal(0, 0.7, len(numbers)) + 6.3j * self.random.random(len(numbers))
        )
        table = fft.irfft(np.r_[0, heights], 1 << 16).astype(np.float32)
        cycles = hz * (self.seconds + np.cumsum(bend, dtype=np.float64) / self.rate_hz)
        return normalised(table[(cycles * len(table)).astype(np.int64) & (len(table) - 1)])

    def held_notes(self) -> Signal:
        """A test tone, or an organ's or a synthesiser's chord."""
        if self.chance(0.25):
            return self.periodic(self.log_uniform(30, 0.45 * self.rate_hz), 1, 0.0, np.zeros(self.length, np.float32))
        root_hz, partials, tilt = (
            self.log_uniform(30, 900),
            int(self.log_uniform(2, 200)),
            self.random.uniform(0.5, 2.5),
        )
        vibrato = np.sin(35 * self.seconds, dtype=np.float32) * np.float32(
            self.chance(0.3) * self.log_uniform(1e-3, 1e-2)
        )
        steps = self.random.choice([0, 0.05, 3, 4, 7, 7.08, 12, 16, 19, 24], self.random.integers(1, 5))
        return normalised(
            sum((self.periodic(root_hz * 2 ** (step / 12), partials, tilt, vibrato) for step in steps), vibrato * 0)
        )

    def bell(self) -> Signal:
        since = ((self.seconds + self.chance(0.5) * self.random.random()) % self.log_uniform(2, 20)).astype(np.float32)
        prime_hz, decay = self.log_uniform(80, 4000), self.log_uniform(0.05, 2)
        sound = np.zeros(self.length, np.float32)
        for ratio in np.cumprod(1 + self.random.uniform(0, 0.9, 10) ** 2):
            if prime_hz * ratio < 0.45 * self.rate_hz:
                ring = np.exp(np.float32(-decay * np.sqrt(ratio)) * since)
                sound += (
                    np.float32(self.log_uniform(0.1, 1))
                    * ring
                    * np.sin((2 * np.pi * (prime_hz * ratio * self.seconds % 1)).astype(np.float32))
                )
        return normalised(sound)

    def struck_noise(self, apart_seconds: float, fall_nepers: float) -> Signal:
        """A drum machine's roll if the strokes are close, and otherwise a gong or a cymbal."""
        sound = self.equalised(self.white(), 5, self.random.uniform(-5, 1), int(self.random.integers(6)))
        if self.chance(0.5):
            sound += np.float32(self.log_uniform(0.3, 3)) * self.periodic(self.log_uniform(80, 400), 2, 2.0, 0 * sound)
        return normalised(sound * np.exp(-fall_nepers * (self.seconds / apart_seconds % 1)))

    def white(self) -> NDArray[Any]:
        return self.random.standard_normal(2 * len(self.octaves), np.float32).view(np.complex64)

    def speech(self) -> Signal:
        first = self.pick("speech")
        same_rate = (other for other in (self.pick("speech") for _ in range(8)) if other.rate_hz == first.rate_hz)
        samples = normalised(first.samples)
        for other in same_rate:
            if len(samples) < 1.4 * self.seconds[-1] * first.rate_hz:
                samples = np.r_[samples, normalised(other.samples)]
        spectrum = self.played(Recording(samples, first.rate_hz), 0.25)
        return self.equalised(spectrum, 3)

    def music(self) -> Signal:
        kind = self.random.choice(["mix", "loop", "tune", "roll", "held", "bell"], p=[0.5, 0.06, 0.14, 0.1, 0.11, 0.09])
        if kind == "tune":
            first = self.random.integers(len(self.kinds["notes"]) - 8)
            tune = self.sequence(
                self.kinds["notes"][first : first + 8], self.log_uniform(0.08, 2), 0.4, self.log_uniform(0.5, 4)
            )
            spectrum = self.played(tune, 0.4)
        elif kind == "roll" and self.chance(0.3):
            spectrum = self.played(self.pick("rolls"), 0.5)
        elif kind == "roll" and self.chance(0.35):
            spectrum = fft.rfft(self.struck_noise(self.log_uniform(0.04, 0.2), self.random.uniform(1.2, 5)))
        elif kind == "bell" and self.chance(0.35):
            spectrum = fft.rfft(self.struck_noise(self.log_uniform(2, 10), self.random.uniform(3, 9)))
        elif kind == "roll":
            hits = [self.pick("hits") for _ in range(self.random.integers(1, 3))]
            spectrum = self.played(
                self.sequence(hits, self.log_uniform(0.03, 0.2), self.log_uniform(0.05, 0.4), 1), 0.4
            )
        elif kind in ("held", "bell"):
            sound = self.held_notes() if kind == "held" else self.bell()
            if self.chance(0.6):
                return sound
            spectrum = fft.rfft(sound) / self.length
            if self.chance(0.6):
                tune = fft.rfft(normalised(fft.irfft(self.played(self.pick("music"), 0.4), self.length))) / self.length
                spectrum += np.float32(self.log_uniform(0.2, 1.5)) * tune
        else:
            spectrum = self.played(self.pick("music" if kind == "mix" else "loops"), 0.4)
        if self.chance(0.35):
            spectrum = spectrum * self.rooms[self.random.integers(len(self.rooms))]
        return self.equalised(spectrum, 3.5, self.random.uniform(-1, 2))

    def noise(self) -> Signal:
        if self.chance(0.6):
            sound = self.equalised(self.played(self.pick("noise"), 0.6), 4, self.random.uniform(-2, 1))
        else:
            white = self.white()
            if self.chance(0.35):
                return self.equalised(white, 0, self.random.choice([0, 0, -3, -3, -6]))
            sound = self.equalised(white, 5, self.random.uniform(-7, 1), int(self.random.integers(4)))
            sound *= np.exp(np.float32(self.log_uniform(0.01, 0.2)) * self.wander(self.log_uniform(0.5, 15)))
        for _ in range(self.random.choice(4, p=[0.65, 0.2, 0.1, 0.05])):
            is_hum = self.chance(0.35)
            hz = self.random.choice([50, 60, 100, 120]) if is_hum else self.log_uniform(60, 0.4 * self.rate_hz)
            bend = np.float32(self.log_uniform(1e-5, 1e-3)) * self.wander(1)
            whine = self.periodic(hz, int(self.log_uniform(1, 12 if is_hum else 4)), 1.0, bend)
            sound = sound + np.float32(self.log_uniform(0.1, 3)) * whine
        return normalised(sound)
