"""Clicks from digital faults, from a model of a record and its player, and from real records."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage, signal

from .programme import Programme
from .recordings import Audio, Recording
from .sampling import filtered, peak_of, two_poles

SHAPES_PER_TAKE = 12
RIAA_SECONDS = (3180e-6, 318e-6, 75e-6)


@dataclass
class Take:
    """Hiss, rumble and the tone arm's ringing count as programme: the networks are to leave them."""

    rate_hz: int
    clean: Audio
    damaged: Audio
    has_clicks: bool
    has_thumps: bool = False


class Damage:
    def __init__(self, programme: Programme) -> None:
        self.programme, self.rng = programme, programme.rng
        self.rate_hz, self.length = programme.rate_hz, programme.length
        self.milliseconds = np.arange(self.rate_hz // 250) * 1000 / self.rate_hz

    def burst(self, is_noise: bool) -> Audio:
        """An impulse, a burst of noise, or a pop that dies away or rings."""
        rng = self.rng
        ages = self.milliseconds / (rng.between(0.001, 1.2) if rng.chance(0.5) else rng.log_between(0.01, 2.4))
        ages = ages * (1000 if rng.chance(0.1) else 1)
        wave = rng.noise(len(ages)) if is_noise else np.cos(2 * np.pi * rng.chance(0.5) * rng.between(0.5, 4) * ages)
        return wave * np.exp(-rng.between(0 if is_noise else 3, 6) * ages) * (ages < 1)

    def bump(self, width_ms: float, step_share: float) -> Audio:
        """The stylus's velocity as it rides over a speck or through a pit, with a few bounces, or scrapes along one."""
        rng = self.rng
        velocity, start = np.zeros(len(self.milliseconds)), 0.0
        for bounce in range(rng.one_of((1, 1, 1, 2, 2, 3, 5))):
            width = max(width_ms * rng.log_between(0.4, 2.5), 1500 / self.rate_hz)
            ages = np.clip((self.milliseconds - start) / width, 0, 1)
            height = np.sin(np.pi * ages ** rng.log_between(0.6, 1.6)) ** rng.between(1, 3)
            part = height if rng.chance(step_share) else np.diff(height, prepend=0)
            part = part + rng.chance(0.2) * rng.log_between(0.1, 2) * peak_of(part) * height * rng.noise(len(ages))
            velocity += part / peak_of(part) * (rng.between(-1, 1) if bounce else 1)
            start += width * rng.log_between(0.5, 4)
        return velocity

    def scattered(self, shapes: list[Audio], per_second: float, spread: float, is_mono: bool) -> Audio:
        """Sizes have a heavy tail. In stereo a click is in one wall of the groove, or in both by any measure."""
        rng, count = self.rng, max(2, int(per_second * self.length / self.rate_hz))
        starts = rng.generator.integers(200, self.length - len(shapes[0]), count)
        sizes = np.exp(spread * rng.generator.exponential(size=count).clip(max=6)) * rng.generator.choice(
            (-1, 1), count
        )
        if per_second < 25 and rng.chance(0.3 if per_second < 3 else 0.1):
            starts, sizes, shapes = np.linspace(500, starts.max(), count).astype(int), 0 * sizes + 1, shapes[:1]
        angles = np.full(count, np.pi / 4) if is_mono else rng.generator.uniform(0, np.pi, count)
        angles = np.where(
            rng.generator.random(count) < 0.5 * (not is_mono), np.round(angles * 2 / np.pi) * np.pi / 2, angles
        )
        waves = np.array([shape / peak_of(shape) for shape in shapes])[rng.generator.integers(len(shapes), size=count)]
        places = (starts[:, None] + np.arange(waves.shape[1])).ravel()
        gains = (sizes * np.cos(angles - 0.03), sizes * np.sin(angles + 0.03))
        return np.array(
            [np.bincount(places, (waves * gain[:, None]).ravel(), self.length) for gain in gains], np.float32
        )

    def riaa(self) -> list[float]:
        slow, middle, fast = RIAA_SECONDS
        return list(np.concatenate(signal.bilinear([middle, 1], np.polymul([slow, 1], [fast, 1]), self.rate_hz)))

    def played(self, velocity: Audio) -> Audio:
        """Through a cartridge and its resonances, RIAA playback, a rumble filter and a converter's or codec's cut."""
        rng, rate_hz = self.rng, self.rate_hz
        sections = [two_poles("low", rng.log_between(2500, 24000) / rate_hz, rng.log_between(0.5, 4))]
        sections.append(two_poles("high", rng.log_between(15, 400) / rate_hz, rng.between(0.4, 1)))
        if rng.chance(0.7):
            sections.append(self.riaa())
        if rng.chance(0.25):
            sections.append(two_poles("low", rng.log_between(1500, 12000) / rate_hz, rng.between(0.5, 1.5)))
        audio = filtered(velocity, *sections)
        if rng.chance(0.4):
            ring = two_poles("band", rng.log_between(1000, 14000) / rate_hz, rng.log_between(2, 15))
            audio += rng.between(-1, 3) * filtered(audio, ring)
        if rng.chance(0.3):
            cutoff = min(rng.between(7000, 22000) / rate_hz, 0.48)
            audio = ndimage.convolve1d(audio, signal.firwin(rng.one_of((21, 41)), 2 * cutoff))
        return audio

    def digital(self) -> Audio:
        rng, noise_share = self.rng, self.rng.one_of((1, 0.5, 0.5, 0))
        shapes = [self.burst(rng.chance(noise_share)) for _ in range(SHAPES_PER_TAKE)]
        per_second = rng.log_between(1, 400 if rng.chance(0.4) else 15)
        clicks = self.scattered(shapes, per_second, rng.between(0.2, 0.7), rng.chance(0.5))
        if rng.chance(0.2):
            return filtered(clicks, two_poles("low", rng.log_between(0.03, 0.4), rng.between(0.5, 1.2)))
        return clicks

    def modelled(self, per_second: float) -> Audio:
        rng = self.rng
        width_ms, step_share = rng.log_between(0.015, 0.5), rng.one_of((0, 0.2, 0.5, 1))
        shapes = [self.bump(width_ms, step_share) for _ in range(SHAPES_PER_TAKE)]
        spread = rng.between(0.35, 0.9) if per_second > 10 else rng.between(0, 0.6)
        velocity = self.scattered(shapes, per_second, spread, rng.chance(0.35))
        return filtered(velocity, self.riaa()) if rng.chance(0.15) else self.played(velocity)

    def recorded(self, recording: Recording) -> tuple[Audio, Audio]:
        """A real surface's clicks, parted by their treble from the rest."""
        rng, rate_hz = self.rng, self.rate_hz
        played = Recording(recording.samples, int(recording.rate_hz * rng.log_between(0.7, 1.8)))
        surface = self.programme.excerpt(played)
        surface = np.pad(surface, ((0, 0), (0, self.length - surface.shape[1])))
        surface = filtered(surface, two_poles("high", rng.log_between(120, 400) / rate_hz, 0.7))
        surface[:, 1:] -= rng.one_of((0, 0, 0.6, 0.9)) * surface[:, :-1]
        levels = ndimage.uniform_filter1d(np.diff(surface, prepend=0) ** 2, max(2, rate_hz // 4000))
        reach = rate_hz // 500
        is_click = ndimage.maximum_filter1d(levels > 6 * np.median(levels[0, ::16]), reach, origin=reach // 4)
        clicks = surface * ndimage.uniform_filter1d(is_click.astype(np.float32), reach // 2)
        return clicks, surface - clicks

    def ringing(self, clicks: Audio) -> Audio:
        """The tone arm's answer to the largest clicks."""
        rng = self.rng
        knocks = np.zeros(self.length)
        places, _ = signal.find_peaks(np.abs(clicks[0]), 0.3 * peak_of(clicks[0]), distance=self.rate_hz // 10)
        knocks[places] = clicks[0, places] * rng.generator.uniform(0.1, 0.7, len(places)) * rng.one_of((-1, 1))
        angle = 2 * np.pi * rng.log_between(20, 160) / self.rate_hz
        radius = np.exp(-1 / (rng.log_between(0.005, 0.05) * self.rate_hz))
        ring = signal.lfilter([np.sin(angle)], [1, -2 * radius * np.cos(angle), radius**2], knocks)
        return ring.astype(np.float32)

    def take(self, has_clicks: bool, is_speech: bool) -> Take:
        rng, clean = self.rng, self.programme.mix(is_speech)
        peak, deviation = peak_of(clean[0]), float(clean[0].std()) + 1e-9
        if rng.chance(0.3):
            hiss = rng.noise(rng.one_of((1, 2)), self.length)
            hiss = self.played(hiss) if rng.chance(0.5) else hiss
            clean += hiss * (deviation * rng.log_between(1e-4, 0.1) / hiss.std())
        if not has_clicks and rng.chance(0.06):
            clean = clean.clip(*np.array([-1, 1], np.float32) * peak * rng.between(0.2, 0.9))
        steps = rng.one_of((2**15, 2**23))
        clean = np.round(clean * steps) / steps
        if not has_clicks:
            return Take(self.rate_hz, clean, clean.copy(), False)

        kind = rng.one_of(("digital",) * 5 + ("scratches",) * 3 + ("crackle",) * 4 + ("recorded",) * 2)
        if kind in ("digital", "scratches"):
            clicks = self.digital() if kind == "digital" else self.modelled(rng.log_between(1, 8))
            clicks *= peak * rng.log_between(0.15, 6) / peak_of(clicks[0])
        else:
            if kind == "recorded":
                clicks, rest = self.recorded(rng.one_of(self.programme.kinds["surface"]))
            else:
                clicks = self.modelled(rng.log_between(15, 1500))
                rest = self.played(rng.noise(1, self.length))
                rest *= rng.log_between(0.03, 1) * clicks[0].std() / rest.std()
            gain = deviation * rng.log_between(0.015, 0.5) / (float((clicks + rest)[0].std()) + 1e-9)
            clicks, clean = gain * clicks, clean + gain * rest
        has_thumps = rng.chance(0.75 if kind == "scratches" else 0.08)
        if has_thumps:
            clean = clean + self.ringing(clicks)

        # In digital silence there is no telling a click from a sound that is meant.
        clicks *= ndimage.maximum_filter1d(clean[0] != 0, 32)
        full_scale = peak_of(clean) * rng.log_between(1, 8)
        return Take(self.rate_hz, clean, (clean + clicks).clip(-full_scale, full_scale), True, has_thumps)
