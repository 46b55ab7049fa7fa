"""Frames, rectangles and features. Source/Engine/Voice does the same a frame at a time."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import avg_pool1d, pad

from .scenes import RATE_HZ

# The bins in each rectangle of the kernel, from 0 to 8 kHz. Harmonics are resolved up to 2250 Hz.
WIDTHS = [1] * 72 + [2] * 24 + [3] * 16 + [5] * 8 + [6] * 8
RECTANGLES = len(WIDTHS)
FEATURES = 6

# Loudness grows about as this power of the spectral level.
COMPRESSION = 0.15
TINY = 1e-30

# The shares of each new frame in the running mean, and in the floor as it falls and rises.
MEAN_RATE, FLOOR_FALL_RATE, FLOOR_RISE_RATE = 1 / 80, 1 / 5, 1 / 100


def sine_arc(count: int, start: float, stop: float) -> Tensor:
    return torch.sin(torch.pi * (start + (stop - start) * (torch.arange(count) + 0.5) / count))


class Framing:
    """Frames of `size` samples, of which the newest `synthesis` are put out. Spectra are [frame, clip, bin]."""

    def __init__(self, size: int, synthesis: int, hop: int, widths: list[int]) -> None:
        self.size, self.hop, self.overlaps = size, hop, -(-synthesis // hop)
        fall = synthesis // 2
        self.analysis = torch.cat([sine_arc(size - fall, 0, 0.5), sine_arc(fall, 0.5, 1)]) / (size / 2) ** 0.5
        hann = pad(sine_arc(synthesis, 0, 1) ** 2, (self.overlaps * hop - synthesis, 0)).view(self.overlaps, hop)
        self.synthesis = (hann / hann.sum(0)).flatten() / self.analysis[-self.overlaps * hop :]

        members = torch.eye(len(widths)).repeat_interleave(torch.tensor(widths), 1)
        self.pooling = pad(members / members.sum(1, keepdim=True), (0, 1)).T.contiguous()
        self.spreading = torch.cat([members, members[:, -1:]], 1)

    def analyse(self, samples: Tensor, nyquists_hz: Tensor) -> Tensor:
        frames = pad(samples, (self.size - self.hop, 0)).unfold(1, self.size, self.hop).transpose(0, 1)
        spectra: Tensor = torch.fft.rfft((frames * self.analysis).contiguous())
        return spectra * (torch.fft.rfftfreq(self.size, 1 / RATE_HZ) <= nyquists_hz[:, None])

    def filtered(self, spectra: Tensor, gains: Tensor) -> Tensor:
        """[clip, sample], without the last samples, which later frames would complete."""
        frames = torch.fft.irfft(spectra * (gains @ self.spreading))[..., -len(self.synthesis) :] * self.synthesis
        older, newer = frames.chunk(self.overlaps, -1)
        samples: Tensor = newer[:-1] + older[1:]
        return samples.transpose(0, 1).flatten(1)

    def loudness(self, spectra: Tensor) -> Tensor:
        return ((spectra.real.square() + spectra.imag.square()) @ self.pooling + TINY) ** COMPRESSION


LONG = Framing(512, 512, 256, WIDTHS)

# For `live`: 2 ms apart, and twice as coarse in frequency.
SHORT = Framing(256, 54, 32, WIDTHS[::2])


def contrast(value: Tensor, reference: Tensor) -> Tensor:
    """Near the logarithm of their ratio, but bounded, so that silence and onsets stay in range."""
    return 4 * (value - reference) / (value + reference)


@dataclass
class Levels:
    """Each rectangle's running mean and floor, [clip, rectangle], and the frames seen, [clip, 1]."""

    mean: Tensor
    floor: Tensor
    frames: Tensor

    @staticmethod
    def unknown(clips: int) -> "Levels":
        return Levels(torch.zeros(clips, RECTANGLES), torch.zeros(clips, RECTANGLES), torch.zeros(clips, 1))

    def follow(self, loudness: Tensor) -> tuple[Tensor, Tensor]:
        shares = 1 / (self.frames + torch.arange(1, len(loudness) + 1)[:, None, None])
        rates = (shares.clamp(min=rate) for rate in (MEAN_RATE, FLOOR_FALL_RATE, FLOOR_RISE_RATE))
        means, floors = [], []
        for now, mean_rate, fall_rate, rise_rate in zip(loudness, *rates, strict=True):
            self.mean = self.mean.lerp(now, mean_rate)
            self.floor = self.floor.lerp(now, torch.where(now < self.floor, fall_rate, rise_rate))
            means.append(self.mean)
            floors.append(self.floor)
        self.frames = self.frames + len(loudness)
        return torch.stack(means), torch.stack(floors)


def combs() -> Tensor:
    """[rectangle, pitch]: the harmonics of each pitch from 70 to 550 Hz, as a cosine with no mean."""
    pitches_hz, hertz = 70 * 2 ** (torch.arange(96) / 32), RESOLVED_HERTZ[:, None]
    teeth = torch.cos(2 * torch.pi * hertz / pitches_hz) * (hertz > 0.4 * pitches_hz)
    return teeth - teeth.mean(0)


RESOLVED_HERTZ = torch.arange(WIDTHS.count(1)) * RATE_HZ / LONG.size
COMBS = combs()


def pitch_scores(prominence: Tensor) -> Tensor:
    """How well each comb fits the peaks. It is linear, so the engine has it as one matrix."""
    peaks = prominence - avg_pool1d(prominence, 9, 1, 4, count_include_pad=False)
    return peaks * 0.7 / (1 + RESOLVED_HERTZ / 1000) @ COMBS


def harmonic_pattern(prominence: Tensor) -> Tensor:
    """The combs, weighted by how well each fits. It shows harmonics that the noise hides."""
    weights = torch.softmax(pitch_scores(prominence[..., : len(COMBS)]), -1)
    return pad(2 * weights @ COMBS.T, (0, RECTANGLES - len(COMBS)))


def features(spectra: Tensor, levels: Levels) -> tuple[Tensor, Tensor]:
    """[frame, clip, rectangle, feature], none of which depends on the level; and the floors."""
    loudness = LONG.loudness(spectra)
    means, floors = levels.follow(loudness)
    above_floor, overall = contrast(loudness, floors), contrast(loudness, means.mean(-1, keepdim=True))
    harmonics = harmonic_pattern(above_floor.relu() + overall)

    # How far each bin's phase has advanced beyond that of a tone at its centre tells where the partial lies.
    advance = spectra * pad(spectra[:-1], (0, 0, 0, 0, 1, 0)).conj() * (1 - 2 * (torch.arange(spectra.shape[-1]) % 2))
    real, imaginary = advance.real.contiguous(), advance.imag.contiguous()
    weight = (0.25 * overall + 1) / (torch.hypot(real, imaginary) @ LONG.pooling + TINY)
    phases = (weight * (part @ LONG.pooling) for part in (real, imaginary))
    return torch.stack([above_floor, contrast(loudness, means), overall, *phases, harmonics], -1), floors
