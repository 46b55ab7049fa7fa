"""Fits the trunk with the heads of `mix` and `master`, then the head of `live` on top of it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from .losses import Target
from .network import BANDS, BLOCKS, Memory, Network
from .scenes import Scenes
from .spectra import LONG, SHORT, Levels, features

CLIPS, CLIP_SAMPLES = 5, 180 * LONG.hop

# So many clips of each batch start from the state that the last batch left, as after a cut to another take.
# That also keeps the state in range in streams far longer than a clip.
CONTINUED_CLIPS = 1

LEARNING_RATE, WEIGHT_DECAY, WARM_UP_STEPS, STEADY_SHARE = 0.007, 0.03, 60, 0.15
SAVE_STEPS = 200


class Stream:
    """Runs the network on one batch after another."""

    def __init__(self, network: Network, clips: int) -> None:
        self.network = network
        self.levels = Levels.unknown(clips)
        self.memories: list[Memory | None] = [None] * BLOCKS

    def restart_all_but(self, clips: int) -> None:
        kept = (torch.arange(len(self.levels.frames)) < clips)[:, None]
        self.levels.frames = self.levels.frames * kept
        bands = kept.repeat_interleave(BANDS, 0)
        self.memories = [old and (old[0].detach() * bands, old[1].detach() * bands) for old in self.memories]

    def estimates(self, noisy: Tensor, nyquists_hz: Tensor, windows: Sequence[str], fast: bool = False) -> list[Tensor]:
        """The posterior mean in each window, short of the last long hop. `fast` computes in bfloat16."""
        spectra = LONG.analyse(noisy, nyquists_hz)
        inputs, floors = features(spectra, self.levels)
        precision = torch.autocast("cpu", torch.bfloat16, enabled=fast)
        with precision:
            x, encoded = self.network.trunk(inputs, self.memories)

        estimates = []
        for window in windows:
            framing, frames = (SHORT, SHORT.analyse(noisy, nyquists_hz)) if window == "live" else (LONG, spectra)
            cues = (floors, SHORT.loudness(frames)) if window == "live" else (inputs,)
            with precision:
                log_ratios = self.network.get_submodule(window)(x, encoded, *cues)
            estimates.append(framing.filtered(frames, log_ratios.sigmoid())[:, : noisy.shape[1] - LONG.hop])
        return estimates


@dataclass(frozen=True)
class Stage:
    name: str
    parts: tuple[str, ...]
    windows: tuple[str, ...]
    time_share: float


WINDOWS = ("live", "mix", "master")
STAGES = Stage("trunk", ("trunk", "mix", "master"), ("mix", "master"), 0.92), Stage("live", ("live",), ("live",), 0.08)


def optimisers_for(parameters: dict[str, nn.Parameter]) -> list[torch.optim.Optimizer]:
    """Muon for the hidden matrices, where it learns faster, and AdamW for the rest."""
    hidden = {name for name, value in parameters.items() if value.ndim == 2 and "weight" in name}
    hidden -= {name for name in hidden if "output" in name}
    matrices, others = ([parameters[name] for name in sorted(names)] for names in (hidden, set(parameters) - hidden))
    return [
        torch.optim.Muon(matrices, weight_decay=WEIGHT_DECAY, momentum=0.9, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0, fused=True),
    ]


def fit(network: Network, stage: Stage, corpus: Path, checkpoint: Path, minutes: float) -> None:
    """Takes that many minutes of CPU time in all, going on from the checkpoint if there is one."""
    parameters = {name: value for name, value in network.named_parameters() if name.split(".")[0] in stage.parts}
    for name, value in network.named_parameters():
        value.requires_grad_(name in parameters)
    optimisers = optimisers_for(parameters)

    step, progress = 0, 0.0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        step, progress = saved["step"], saved["progress"]
        network.load_state_dict(saved["network"])
        for optimiser, state in zip(optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(state)

    scenes, stream, losses = Scenes(corpus, CLIP_SAMPLES, seed=step), Stream(network, CLIPS), []
    while progress < 1:
        started, step = time.process_time(), step + 1
        clean, noisy, nyquists_hz = map(torch.from_numpy, scenes.batch(CLIPS))
        stream.restart_all_but(CONTINUED_CLIPS)
        target = Target(clean[:, : -LONG.hop])
        estimates = stream.estimates(noisy, nyquists_hz, stage.windows, fast=True)
        loss = torch.stack([target.loss(estimate) for estimate in estimates])
        network.zero_grad()
        loss.sum().backward()
        nn.utils.clip_grad_norm_(parameters.values(), 0.3, error_if_nonfinite=True)

        rate = LEARNING_RATE * min(step / WARM_UP_STEPS, 1, (1 - progress) / (1 - STEADY_SHARE))
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()

        losses.append(loss.detach())
        progress += (time.process_time() - started) / (60 * minutes)
        if step % SAVE_STEPS == 0 or progress >= 1:
            print(f"{stage.name}: step {step}, {progress:.0%}, loss {torch.stack(losses).mean(0).numpy()}", flush=True)
            losses.clear()
            states = [optimiser.state_dict() for optimiser in optimisers]
            saved = {"step": step, "progress": progress, "network": network.state_dict(), "optimisers": states}
            torch.save(saved, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
