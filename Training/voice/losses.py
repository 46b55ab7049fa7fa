"""How far an estimate lies from the clean voice, whose RMS is 1."""

import torch
from torch import Tensor

from .scenes import RATE_HZ

FRAME, HOP = 512, 256
TAPER = torch.hann_window(FRAME) / (0.375 * FRAME) ** 0.5
HERTZ = torch.fft.rfftfreq(FRAME, 1 / RATE_HZ)

# 70 dB under the voice: differences below this level do not count.
LEAST_LEVEL = 1e-7

COMPLEX_SHARE, DISTURBANCE_WEIGHT, SNR_WEIGHT = 0.3, 0.03, 0.0008

# The hearing model follows ITU-T P.862, with formulas in place of its tables.
BARK_STEP = 0.5
BARK_EDGES = torch.arange(0.15, 21.3, BARK_STEP)
CENTRES_KHZ = 0.65 * torch.sinh((BARK_EDGES[:-1] + BARK_STEP / 2) / 6.6)
THRESHOLDS = 10 ** (
    (3.64 * CENTRES_KHZ**-0.8 - 6.5 * torch.exp(-0.6 * (CENTRES_KHZ - 3.3) ** 2) - 5).clamp(min=-6) / 10
)
LISTENING_POWER = 8.5e8


def bark_pooling() -> Tensor:
    """[bin, band]: power for each Bark, after a 100 Hz high-pass."""
    low, high = (6.6 * torch.asinh((HERTZ[:, None] + side * HERTZ[1] / 2) / 650) for side in (-1, 1))
    overlap = (torch.minimum(high, BARK_EDGES[1:]) - torch.maximum(low, BARK_EDGES[:-1])).clamp(min=0)
    return overlap / (high - low) / BARK_STEP * (HERTZ**4 / (HERTZ**4 + 100**4))[:, None]


BARK_POOLING = bark_pooling()


def spectra(samples: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Real parts, imaginary parts and levels, each [clip, frame, bin]."""
    parts = torch.view_as_real(torch.fft.rfft(samples.unfold(1, FRAME, HOP) * TAPER))
    real, imaginary = (part.contiguous() for part in parts.unbind(-1))
    return real, imaginary, real * real + imaginary * imaginary + LEAST_LEVEL


def raised(values: Tensor, power: float) -> Tensor:
    """Several times faster than `**`, forwards and backwards."""
    return torch.exp(power * torch.log(values))


def sones(power: Tensor) -> Tensor:
    """Zwicker's law."""
    return 0.1866 * (2 * THRESHOLDS) ** 0.23 * (raised(0.5 + 0.5 * power / THRESHOLDS, 0.23) - 1).relu()


def over_time(frames: Tensor) -> Tensor:
    """The worst frames of each syllable count most."""
    syllables = (frames.clamp(max=45) ** 3).square().unfold(1, 20, 10).mean(-1)
    return raised(syllables + 1e-6, 1 / 3).mean(-1).sqrt()


class Target:
    """The clean voice, analysed once for all the heads."""

    def __init__(self, clean: Tensor) -> None:
        self.clean = clean
        self.real, self.imaginary, levels = spectra(clean)
        self.compressed = raised(levels, 0.15)
        self.real, self.imaginary = (part * self.compressed / levels.sqrt() for part in (self.real, self.imaginary))

        speech_power = levels[..., (HERTZ > 350) & (HERTZ < 3250)].sum(-1).mean(-1)
        self.volume = (LISTENING_POWER / speech_power.clamp(min=10))[:, None, None]
        self.bark = levels @ BARK_POOLING * self.volume

    def disturbance(self, levels: Tensor) -> Tensor:
        """For each clip, about what PESQ takes from 4.5. Added sound counts for more than lost sound."""
        heard = levels @ BARK_POOLING * self.volume
        colouring = (heard.mean(1, keepdim=True) + 1000) / (self.bark.mean(1, keepdim=True) + 1000)
        wanted = self.bark * colouring.detach().clamp(0.5, 2)
        wanted_power = wanted.sum(-1, keepdim=True)
        heard = heard * ((wanted_power + 5000) / (heard.sum(-1, keepdim=True) + 5000)).clamp(3e-4, 5)

        loudness, wanted_loudness = sones(heard), sones(wanted)
        difference = ((loudness - wanted_loudness).abs() - 0.25 * torch.minimum(loudness, wanted_loudness)).relu()
        excess = raised((heard + 50) / (wanted + 50), 1.2)
        asymmetry = excess.clamp(max=12) * (excess - 2.5).clamp(0, 1)

        softness = ((wanted_power[..., 0] + 1e5) / 1e7) ** -0.04
        width = BARK_STEP * len(THRESHOLDS)
        symmetric = (BARK_STEP * width * difference.square().sum(-1) + 1e-6).sqrt() * softness
        asymmetric = BARK_STEP * (difference * asymmetry).sum(-1) * softness
        return 0.1 * over_time(symmetric) + 0.0309 * over_time(asymmetric)

    def loss(self, estimate: Tensor) -> Tensor:
        real, imaginary, levels = spectra(estimate)
        logarithm = torch.log(levels)
        compressed, shrink = torch.exp(0.15 * logarithm), torch.exp(-0.35 * logarithm)
        mse = torch.nn.functional.mse_loss
        spectral = (1 - COMPLEX_SHARE) * mse(compressed, self.compressed) + COMPLEX_SHARE * (
            mse(real * shrink, self.real) + mse(imaginary * shrink, self.imaginary)
        )
        error_db = 10 * torch.log10((estimate - self.clean).square().mean(-1) + 1e-4)
        return spectral + DISTURBANCE_WEIGHT * self.disturbance(levels).mean() + SNR_WEIGHT * error_db.mean()
