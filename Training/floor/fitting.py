"""Minimises the error that a Wiener gain under the network's floor would leave."""

import numpy as np
import torch
from torch import Tensor, nn

from .examples import Examples
from .network import UNITS, Network
from .standardising import Standardiser

FRAMES_PER_BATCH, LEARNING_RATE, WARM_UP_STEPS = 1200, 0.005, 50

# The default max-reduction, and the factor that makes up for a line's steady level being a minimum.
LEAST_GAIN, LINE_FACTOR = 0.063, 2.0

# Signal that is lost counts for more than noise that is left.
DAMAGE_WEIGHT = 1.2

# Errors are compared in stretches of this many frames too, so that a start or a quiet passage counts.
STRETCH = 8


def stretches(levels: Tensor) -> Tensor:
    return levels[: len(levels) // STRETCH * STRETCH].unflatten(0, (-1, STRETCH)).mean(1)


def losses(network: Network, batch: Examples, lag: int) -> Tensor:
    """In nepers, by scene and kind. The floor serves audio that comes `lag` frames after what it was found from."""
    floors, line_shares = network(batch.features, batch.references, batch.ages)
    bands = torch.arange(floors.shape[-1])
    between = (1 - (batch.places[0].flatten(1)[:, None] - bands[:, None]).abs()).relu()
    log_floor = (floors.transpose(0, 1) @ between).transpose(0, 1).view_as(batch.signal)
    is_known = (batch.ages.cumsum(0) > 0)[..., None, None]
    floor = is_known * (log_floor.clamp(max=10).exp2() + LINE_FACTOR * line_shares[..., None] * batch.lines)

    served = slice(0, len(floor) - lag)
    scale = batch.weights / ((batch.signal + batch.noise) * batch.weights).sum((2, 3), True).mean(0, True).clamp(1e-20)
    signal, noise = batch.signal[lag:], batch.noise[lag:]
    total = signal + noise + 1e-18
    gain = (1 - floor[served] / total).clamp(min=LEAST_GAIN)

    # The denoiser lets less faint noise through than this gain would. It also errs more, not knowing the levels.
    error = DAMAGE_WEIGHT * (1 - gain).square() * signal + gain**2.5 * noise + 0.4 * signal * (noise / total)
    error, signal, noise = (stretches((part * scale).sum(3)) for part in (error, signal, noise))

    # The constants are the shares of the signal and the noise under which an error no longer matters.
    broadband = (error + 6e-4 * signal + 8e-3 * noise).sum(2)
    overall = broadband.mean(0).add(1e-9).log()
    passing = (broadband + 1e-4).log().mean(0)
    by_band = (error + 2e-3 * signal + 2e-2 * noise + 1e-7).log().mean((0, 2))

    # A result that is worse than the input, and audibly so, is a fault.
    harm = (error.sum((0, 2)).add(1e-9) / (1.5 * noise + 1.5e-3 * signal).sum((0, 2)).add(1e-9)).log().relu()

    # The error bars and the display need the true level, also in pauses, where any higher one would do as well.
    true_level = stretches(batch.noise[lag:, ..., 1:].mean(3))
    stated = stretches(log_floor[served, ..., 1:].mean(3))
    is_audible = (noise / (noise + signal + 1e-7)).square() * (stretches(is_known[served, ..., 0].float()) == 1)
    miss = nn.functional.smooth_l1_loss(stated, (true_level + 1e-18).log2() + 0.05, reduction="none", beta=0.3)

    # Few bins are lines, so they are also taught directly: whose is each one that stands out?
    line, line_noise = batch.lines[..., 0], batch.noise[..., 0]
    stands_out = is_known[..., 0] * (line / (line + 4 * log_floor[..., 0].detach().exp2() + 1e-18))
    is_noise = (line_noise > 0.5 * line).float()
    mistaken = nn.functional.binary_cross_entropy(line_shares, is_noise, stands_out * (2 - is_noise), reduction="none")
    return torch.stack([overall, passing, by_band, harm, (is_audible * miss).mean((0, 2)), mistaken.mean((0, 2))], 1)


def fit(groups: list[Examples], steps: int, network: Network) -> Network:
    random = np.random.default_rng(0)
    standardiser = Standardiser(groups[0].features[:, :200].float().flatten(0, 2))

    matrices = [weights for weights in network.parameters() if weights.dim() == 2 and len(weights) == UNITS]
    others = [weights for weights in network.parameters() if weights.dim() == 1 or len(weights) != UNITS]
    optimisers = (
        torch.optim.Muon(matrices, LEARNING_RATE, weight_decay=0.02, momentum=0.9, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, LEARNING_RATE, (0.9, 0.98), weight_decay=0, fused=True),
    )
    sizes = np.array([group.ages.numel() for group in groups])
    kinds, recent = torch.tensor([0.8, 0.3, 0.4, 0.8, 0.9, 3.0]), torch.zeros(6)
    for step in range(1, steps + 1):
        group = groups[random.choice(len(groups), p=sizes / sizes.sum())]
        frames, scenes = group.ages.shape
        batch = group.chosen(torch.tensor(random.integers(scenes, size=FRAMES_PER_BATCH // frames)))
        batch.features = standardiser(batch.features)
        loss = losses(network, batch, random.choice([0, 1, 1, 2, 2, 3])).mean(0)
        network.zero_grad()
        (loss @ kinds).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0, error_if_nonfinite=True)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(step / WARM_UP_STEPS, 1, 1.25 * (1 - step / steps))
            optimiser.step()
        recent += loss.detach()
        if step % 250 == 0:
            print(f"step {step}: {(recent / 250).numpy().round(3)}", flush=True)
            recent.zero_()

    standardiser.fold_into(network.first)
    return network
