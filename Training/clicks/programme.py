"""Clean programme: excerpts, patterns sequenced from hits and notes, synthesisers and drum machines."""

from fractions import Fraction

import numpy as np
from scipy import ndimage, signal

from .dice import Dice, filtered, peak_of, two_poles
from .recordings import Audio, Recording

KINDS = ("music",) * 6 + ("speech",) * 5 + ("loops",) * 3 + ("hits",) * 4 + ("notes",) * 3


class Programme:
    def __init__(self, kinds: dict[str, list[Recording]], rate_hz: int, length: int, dice: Dice) -> None:
        self.kinds, self.rate_hz, self.length, self.dice = kinds, rate_hz, length, dice
        self.seconds = np.arange(length) / rate_hz

    def excerpt(self, recording: Recording, from_start: bool = False) -> Audio:
        """Small differences of rate are left as a change of speed."""
        ratio = self.rate_hz / recording.rate_hz
        ratio = 1 if 0.85 < ratio < 1.18 and self.dice.chance(0.8) else ratio * self.dice.between(0.85, 1.18)
        up, down = Fraction(ratio).limit_denominator(7).as_integer_ratio()
        up = max(up, 1)
        wanted = self.length * down // up + 1
        start = 0 if from_start else int(self.dice.between(0, max(0, recording.samples.shape[1] - wanted)))
        part = recording.samples[:, start : start + wanted]
        part = part[::-1] if self.dice.chance(0.5) else part
        return (part if up == down else signal.resample_poly(part, up, down, axis=1))[:, : self.length]

    def synthesiser(self, is_alone: bool) -> Audio:
        """Notes with raw or rounded steps. Narrow pulses play only alone: under other sounds they are crackle."""
        dice = self.dice
        note_seconds = dice.log_between(0.08, 3)
        notes, ages = np.divmod(self.seconds + dice.between(0, note_seconds) * dice.chance(0.5), note_seconds)
        steps = (dice.log_between(25, 300) * 2 ** dice.random.random(64))[notes.astype(int)] / self.rate_hz
        phase = ages * self.rate_hz * steps if dice.chance(0.5) else np.cumsum(steps) + dice.between(0, 1)
        rounding = steps * (1e-9 if dice.chance(0.3) else dice.between(1, 2))

        def sawtooth(cycles: Audio) -> Audio:
            at = cycles - np.floor(cycles)
            return 2 * at - 1 + np.maximum(1 - at / rounding, 0) ** 2 - np.maximum(1 - (1 - at) / rounding, 0) ** 2

        shape = dice.between(0, 1)
        width = 0.5 if dice.chance(0.3) else dice.log_between(0.005 if is_alone else 0.2, 0.5)
        if shape < 0.5:
            wave = sawtooth(phase)
        elif shape < 0.85:
            wave = sawtooth(phase) - sawtooth(phase + width) + dice.chance(0.5) * (2 * width - 1)
        else:
            wave = np.sin(8 * np.pi * phase) + (shape - 0.85) * np.sin(22 * np.pi * phase)
        held = min(dice.between(0.4, 1.5), 1) * note_seconds
        wave *= np.clip(np.minimum(ages, held - ages) / dice.log_between(1e-6, 1e-2), 0, 1)
        wave *= np.exp(-dice.log_between(0.05, 20) * ages)
        if dice.chance(0.6):
            cutoff = dice.log_between(300, 15000) / self.rate_hz
            wave = filtered(wave, two_poles("low", cutoff, dice.log_between(0.4, 5)))
        return wave[None].astype(np.float32)

    def brass(self) -> Audio:
        """Smooth, narrow pulses that sharpen as they swell, with jitter, vibrato and a bore's or a throat's ring."""
        dice = self.dice
        note_seconds = dice.log_between(0.15, 1.5)
        notes, ages = np.divmod(self.seconds + dice.between(0, note_seconds), note_seconds)
        pitches_hz = (dice.log_between(50, 600) * 2 ** dice.random.random(64))[notes.astype(int)]
        wander = np.interp(self.seconds, np.arange(1000) / 150, dice.noise(1000))
        vibrato = dice.between(0, 0.02) * np.sin(35 * self.seconds) + dice.log_between(0.001, 0.05) * wander
        phase = np.cumsum(pitches_hz * (1 + vibrato)) / self.rate_hz
        swell = np.clip(np.minimum(ages, 0.9 * note_seconds - ages) / dice.log_between(0.01, 0.2), 0, 1)
        widths = np.maximum(dice.log_between(0.01, 0.12) * (2 - swell), pitches_hz / self.rate_hz)
        wave = swell * np.exp(-(((phase - np.floor(phase) - 0.5) / widths) ** 2).clip(max=50))
        wave = filtered(wave, two_poles("high", dice.log_between(100, 1500) / self.rate_hz, dice.between(0.5, 2)))
        for _ in range(dice.one_of((0, 1, 2))):
            ring = two_poles("band", dice.log_between(400, 3500) / self.rate_hz, dice.log_between(2, 12))
            wave += dice.between(0, 4) * filtered(wave, ring)
        return (wave + dice.log_between(1e-4, 1e-2) * peak_of(wave) * dice.noise(self.length))[None]

    def chord(self) -> Audio:
        """Steady partials, as of an organ or a test signal."""
        highest_hz = min(self.dice.log_between(300, 10000), 0.4 * self.rate_hz)
        total = self.dice.log_between(1e-4, 3e-2) * self.dice.noise(self.length)
        for _ in range(int(self.dice.log_between(1, 14))):
            cycles = self.dice.between(50, highest_hz) * self.seconds + self.dice.between(0, 1)
            total += self.dice.between(0.2, 1) * np.sin(2 * np.pi * (cycles - np.floor(cycles)).astype(np.float32))
        return total[None]

    def kick_drum(self) -> Audio:
        """A falling sine, with a burst of noise for the beater."""
        dice, seconds = self.dice, self.seconds[: self.length // 3]
        sweep = dice.log_between(0.1, 20) * np.exp(-seconds / dice.log_between(0.002, 0.05))
        phase = np.cumsum(dice.log_between(30, 120) * (1 + sweep)) / self.rate_hz + dice.chance(0.4) * dice.between(
            0, 1
        )
        beater = dice.chance(0.5) * dice.log_between(0.02, 0.4) * np.exp(-seconds / dice.log_between(5e-4, 1e-2))
        body = np.sin(2 * np.pi * phase) * np.exp(-seconds / dice.log_between(0.03, 0.5))
        return (body + beater * dice.noise(len(seconds)))[None].astype(np.float32)

    def struck(self) -> Audio:
        """An impulse or a burst of noise through a few resonances: a bar, a block, a plosive or a snare."""
        dice, seconds = self.dice, self.seconds[: self.length // 3]
        if dice.chance(0.5):
            strike = dice.noise(len(seconds)) * np.exp(-seconds / dice.log_between(0.002, 0.04))
            body, shortest_ms = dice.chance(0.6) * dice.log_between(0.03, 1) * strike, 0.2
        else:
            strike, body, shortest_ms = (seconds == 0).astype(np.float32), 0 * seconds, 8
        for _ in range(int(dice.between(1, 4))):
            radius = np.exp(-1000 / (dice.log_between(shortest_ms, 200) * self.rate_hz))
            angle = 2 * np.pi * min(dice.log_between(60, 7000) / self.rate_hz, 0.45)
            ring = signal.lfilter([1], [1, -2 * radius * np.cos(angle), radius**2], strike)
            body = body + dice.log_between(0.2, 1) * ring / peak_of(ring)
        return body[None].astype(np.float32)

    def pattern(self, hits: list[Audio]) -> Audio:
        """The hits on some beats of a grid. Each rings on under the next, or is cut off by it."""
        beats = np.zeros((max(map(len, hits)), self.length), np.float32)
        beat = self.rate_hz * self.dice.log_between(0.1, 0.6)
        softest, chokes = self.dice.one_of((1, 0.3)), self.dice.chance(0.2)
        start = int(self.dice.between(0, beat))
        while start < self.length:
            hit = self.dice.one_of(hits)[:, : self.length - start]
            beats[:, start:] *= not chokes
            beats[:, start : start + hit.shape[1]] += self.dice.between(softest, 1) * hit / peak_of(hit)
            start += int(beat * self.dice.one_of((1, 1, 2)))
        return beats

    def gated(self, audio: Audio) -> Audio:
        """Opens at once, and closes when the level has stayed low."""
        hold = int(self.rate_hz * self.dice.log_between(0.002, 0.05))
        is_loud = np.abs(audio[0]) > peak_of(audio) * self.dice.log_between(0.02, 0.3)
        is_open = ndimage.maximum_filter1d(is_loud, hold, origin=(hold - 1) // 2).astype(np.float32)
        return audio * ndimage.uniform_filter1d(is_open, int(self.dice.log_between(1, 100)))

    def voice(self, is_alone: bool) -> Audio:
        dice, kind = self.dice, self.dice.one_of(KINDS)
        if dice.chance(0.12):
            return self.synthesiser(is_alone)
        if dice.chance(0.09):
            return self.brass()
        if dice.chance(0.05):
            return self.chord()
        if dice.chance(0.09):
            return self.pattern([self.kick_drum() if dice.chance(0.4) else self.struck()])
        if kind in ("hits", "notes"):
            count = int(dice.log_between(1, 5))
            return self.pattern([self.excerpt(dice.one_of(self.kinds[kind]), True) for _ in range(count)])
        audio = self.excerpt(dice.one_of(self.kinds[kind]))
        audio = np.pad(audio, ((0, 0), (self.length - audio.shape[1], 0)))
        return self.gated(audio) if dice.chance(0.05) else audio

    def mix(self) -> Audio:
        """Two channels. A lone voice is panned, or is missing from one, as on a track of its own."""
        voices = self.dice.one_of((1, 1, 1, 1, 1, 2, 2, 3))
        total = np.zeros((2, self.length), np.float32)
        for _ in range(voices):
            audio = self.voice(voices == 1)
            right = self.dice.one_of((1, 1, self.dice.log_between(0.1, 4), 0)) if len(audio) == 1 else 1
            total += audio * np.array([[1], [right]], np.float32) * self.dice.log_between(0.1, 1) / peak_of(audio)
        return total * (self.dice.log_between(0.1, 1) / peak_of(total))
