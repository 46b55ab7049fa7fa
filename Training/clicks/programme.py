"""Clean programme: excerpts, patterns sequenced from hits and notes, synthesisers and drum machines."""

from fractions import Fraction

import numpy as np
from scipy import ndimage, signal

from .recordings import Audio, Recording
from .sampling import Sampler, filtered, peak_of, two_poles
from .speech import with_sharp_consonants

KINDS = ("music",) * 6 + ("speech",) * 6 + ("loops",) * 3 + ("hits",) * 4 + ("notes",) * 3


class Programme:
    def __init__(self, kinds: dict[str, list[Recording]], rate_hz: int, length: int, rng: Sampler) -> None:
        self.kinds, self.rate_hz, self.length, self.rng = kinds, rate_hz, length, rng
        self.seconds = np.arange(length) / rate_hz

    def excerpt(self, recording: Recording, from_start: bool = False) -> Audio:
        """Small differences of rate are left as a change of speed."""
        ratio = self.rate_hz / recording.rate_hz
        ratio = 1 if 0.85 < ratio < 1.18 and self.rng.chance(0.8) else ratio * self.rng.between(0.85, 1.18)
        up, down = Fraction(ratio).limit_denominator(7).as_integer_ratio()
        up = max(up, 1)
        wanted = self.length * down // up + 1
        start = 0 if from_start else int(self.rng.between(0, max(0, recording.samples.shape[1] - wanted)))
        part = recording.samples[:, start : start + wanted]
        part = part[::-1] if self.rng.chance(0.5) else part
        return (part if up == down else signal.resample_poly(part, up, down, axis=1))[:, : self.length]

    def synthesiser(self, is_alone: bool) -> Audio:
        """Notes with raw or rounded steps. Narrow pulses play only alone: under other sounds they are crackle."""
        rng = self.rng
        note_seconds = rng.log_between(0.08, 3)
        notes, ages = np.divmod(self.seconds + rng.between(0, note_seconds) * rng.chance(0.5), note_seconds)
        steps = (rng.log_between(25, 300) * 2 ** rng.generator.random(64))[notes.astype(int)] / self.rate_hz
        phase = ages * self.rate_hz * steps if rng.chance(0.5) else np.cumsum(steps) + rng.between(0, 1)
        rounding = steps * (1e-9 if rng.chance(0.3) else rng.between(1, 2))

        def sawtooth(cycles: Audio) -> Audio:
            at = cycles - np.floor(cycles)
            return 2 * at - 1 + np.maximum(1 - at / rounding, 0) ** 2 - np.maximum(1 - (1 - at) / rounding, 0) ** 2

        shape = rng.between(0, 1)
        width = 0.5 if rng.chance(0.3) else rng.log_between(0.005 if is_alone else 0.2, 0.5)
        if shape < 0.5:
            wave = sawtooth(phase)
        elif shape < 0.85:
            wave = sawtooth(phase) - sawtooth(phase + width) + rng.chance(0.5) * (2 * width - 1)
        else:
            wave = np.sin(8 * np.pi * phase) + (shape - 0.85) * np.sin(22 * np.pi * phase)
        held = min(rng.between(0.4, 1.5), 1) * note_seconds
        wave *= np.clip(np.minimum(ages, held - ages) / rng.log_between(1e-6, 1e-2), 0, 1)
        wave *= np.exp(-rng.log_between(0.05, 20) * ages)
        if rng.chance(0.6):
            cutoff = rng.log_between(300, 15000) / self.rate_hz
            wave = filtered(wave, two_poles("low", cutoff, rng.log_between(0.4, 5)))
        return wave[None].astype(np.float32)

    def brass(self) -> Audio:
        """Smooth, narrow pulses that sharpen as they swell, with jitter, vibrato and a bore's or a throat's ring."""
        rng = self.rng
        note_seconds = rng.log_between(0.15, 1.5)
        notes, ages = np.divmod(self.seconds + rng.between(0, note_seconds), note_seconds)
        pitches_hz = (rng.log_between(50, 600) * 2 ** rng.generator.random(64))[notes.astype(int)]
        wander = np.interp(self.seconds, np.arange(1000) / 150, rng.noise(1000))
        vibrato = rng.between(0, 0.02) * np.sin(35 * self.seconds) + rng.log_between(0.001, 0.05) * wander
        phase = np.cumsum(pitches_hz * (1 + vibrato)) / self.rate_hz
        swell = np.clip(np.minimum(ages, 0.9 * note_seconds - ages) / rng.log_between(0.01, 0.2), 0, 1)
        widths = np.maximum(rng.log_between(0.01, 0.12) * (2 - swell), pitches_hz / self.rate_hz)
        wave = swell * np.exp(-(((phase - np.floor(phase) - 0.5) / widths) ** 2).clip(max=50))
        wave = filtered(wave, two_poles("high", rng.log_between(100, 1500) / self.rate_hz, rng.between(0.5, 2)))
        for _ in range(rng.one_of((0, 1, 2))):
            ring = two_poles("band", rng.log_between(400, 3500) / self.rate_hz, rng.log_between(2, 12))
            wave += rng.between(0, 4) * filtered(wave, ring)
        return (wave + rng.log_between(1e-4, 1e-2) * peak_of(wave) * rng.noise(self.length))[None]

    def chord(self) -> Audio:
        """Steady partials, as of an organ or a test signal."""
        highest_hz = min(self.rng.log_between(300, 10000), 0.4 * self.rate_hz)
        total = self.rng.log_between(1e-4, 3e-2) * self.rng.noise(self.length)
        for _ in range(int(self.rng.log_between(1, 14))):
            cycles = self.rng.between(50, highest_hz) * self.seconds + self.rng.between(0, 1)
            total += self.rng.between(0.2, 1) * np.sin(2 * np.pi * (cycles - np.floor(cycles)).astype(np.float32))
        return total[None]

    def kick_drum(self) -> Audio:
        """A falling sine, with a burst of noise for the beater."""
        rng, seconds = self.rng, self.seconds[: self.length // 3]
        sweep = rng.log_between(0.1, 20) * np.exp(-seconds / rng.log_between(0.002, 0.05))
        phase = np.cumsum(rng.log_between(30, 120) * (1 + sweep)) / self.rate_hz + rng.chance(0.4) * rng.between(0, 1)
        beater = rng.chance(0.5) * rng.log_between(0.02, 0.4) * np.exp(-seconds / rng.log_between(5e-4, 1e-2))
        body = np.sin(2 * np.pi * phase) * np.exp(-seconds / rng.log_between(0.03, 0.5))
        return (body + beater * rng.noise(len(seconds)))[None].astype(np.float32)

    def struck(self) -> Audio:
        """An impulse or a burst of noise through a few resonances: a bar, a block, a plosive or a snare."""
        rng, seconds = self.rng, self.seconds[: self.length // 3]
        if rng.chance(0.5):
            strike = rng.noise(len(seconds)) * np.exp(-seconds / rng.log_between(0.002, 0.04))
            body, shortest_ms = rng.chance(0.6) * rng.log_between(0.03, 1) * strike, 0.2
        else:
            strike, body, shortest_ms = (seconds == 0).astype(np.float32), 0 * seconds, 8
        for _ in range(int(rng.between(1, 4))):
            radius = np.exp(-1000 / (rng.log_between(shortest_ms, 200) * self.rate_hz))
            angle = 2 * np.pi * min(rng.log_between(60, 7000) / self.rate_hz, 0.45)
            ring = signal.lfilter([1], [1, -2 * radius * np.cos(angle), radius**2], strike)
            body = body + rng.log_between(0.2, 1) * ring / peak_of(ring)
        return body[None].astype(np.float32)

    def pattern(self, hits: list[Audio]) -> Audio:
        """The hits on some beats of a grid. Each rings on under the next, or is cut off by it."""
        beats = np.zeros((max(map(len, hits)), self.length), np.float32)
        beat = self.rate_hz * self.rng.log_between(0.1, 0.6)
        softest, chokes = self.rng.one_of((1, 0.3)), self.rng.chance(0.2)
        start = int(self.rng.between(0, beat))
        while start < self.length:
            hit = self.rng.one_of(hits)[:, : self.length - start]
            beats[:, start:] *= not chokes
            beats[:, start : start + hit.shape[1]] += self.rng.between(softest, 1) * hit / peak_of(hit)
            start += int(beat * self.rng.one_of((1, 1, 2)))
        return beats

    def gated(self, audio: Audio) -> Audio:
        """Opens at once, and closes when the level has stayed low."""
        hold = int(self.rate_hz * self.rng.log_between(0.002, 0.05))
        is_loud = np.abs(audio[0]) > peak_of(audio) * self.rng.log_between(0.02, 0.3)
        is_open = ndimage.maximum_filter1d(is_loud, hold, origin=(hold - 1) // 2).astype(np.float32)
        return audio * ndimage.uniform_filter1d(is_open, int(self.rng.log_between(1, 100)))

    def passage(self, recording: Recording) -> Audio:
        audio = self.excerpt(recording)
        audio = np.pad(audio, ((0, 0), (self.length - audio.shape[1], 0)))
        return self.gated(audio) if self.rng.chance(0.05) else audio

    def speech(self) -> Audio:
        rng, recording = self.rng, self.rng.one_of(self.kinds["speech"])
        if rng.chance(0.3):
            # Faster speech has sharper consonants, and fills the band that a codec has cut off.
            recording = Recording(recording.samples, int(recording.rate_hz * rng.between(1.2, 1.6)))
        audio = self.passage(recording)
        return with_sharp_consonants(audio, self.rate_hz, rng) if rng.chance(0.6) else audio

    def voice(self, is_alone: bool) -> Audio:
        rng, kind = self.rng, self.rng.one_of(KINDS)
        if rng.chance(0.12):
            return self.synthesiser(is_alone)
        if rng.chance(0.09):
            return self.brass()
        if rng.chance(0.05):
            return self.chord()
        if rng.chance(0.09):
            return self.pattern([self.kick_drum() if rng.chance(0.4) else self.struck()])
        if kind in ("hits", "notes"):
            count = int(rng.log_between(1, 5))
            return self.pattern([self.excerpt(rng.one_of(self.kinds[kind]), True) for _ in range(count)])
        return self.speech() if kind == "speech" else self.passage(rng.one_of(self.kinds[kind]))

    def mix(self, is_speech: bool) -> Audio:
        """Two channels. A lone voice is panned, or is missing from one, as on a track of its own."""
        voices = 1 if is_speech else self.rng.one_of((1, 1, 1, 1, 1, 2, 2, 3))
        total = np.zeros((2, self.length), np.float32)
        for _ in range(voices):
            audio = self.speech() if is_speech else self.voice(voices == 1)
            right = self.rng.one_of((1, 1, self.rng.log_between(0.1, 4), 0)) if len(audio) == 1 else 1
            total += audio * np.array([[1], [right]], np.float32) * self.rng.log_between(0.1, 1) / peak_of(audio)
        return total * (self.rng.log_between(0.1, 1) / peak_of(total))
