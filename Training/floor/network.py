"""The network, as FloorNetwork.cpp runs it. Its tensors' axes are frame, scene, band and unit."""

import torch
from torch import Tensor, nn
from torch.autograd.function import FunctionCtx

from .examples import FEATURES

UNITS, LAYERS = 32, 3


class Follow(torch.autograd.Function):
    """state += share * (target - state), frame by frame."""

    @staticmethod
    def forward(ctx: FunctionCtx, shares: Tensor, targets: Tensor) -> Tensor:
        states = targets.new_zeros(len(targets) + 1, *targets.shape[1:])
        rows = states.unbind()
        for before, after, share, target in zip(rows, rows[1:], shares, targets, strict=False):
            torch.lerp(before, target, share, out=after)
        ctx.save_for_backward(shares, targets, states)
        return states[1:]

    @staticmethod
    def backward(ctx: FunctionCtx, *slopes: Tensor) -> tuple[Tensor, Tensor]:
        shares, targets, states = ctx.saved_tensors
        total = slopes[0].clone()
        rows, kept = total.unbind(), (1 - shares).unbind()
        for frame in range(len(rows) - 1, 0, -1):
            rows[frame - 1].addcmul_(rows[frame], kept[frame])
        return total * (targets - states[:-1]), total * shares


def follow(log_odds: Tensor, targets: Tensor, ages: Tensor) -> Tensor:
    """A first frame sets the state, and one that was passed over leaves it."""
    forced = 60.0 * ((ages == 1).float() - (ages == 0).float())
    states: Tensor = Follow.apply((log_odds + forced[..., None, None]).sigmoid(), targets)
    return states


class Layer(nn.Module):
    """Each band hears two others and the mean of all, then updates gated running means."""

    def __init__(self, reach: int) -> None:
        super().__init__()
        self.reach = reach
        self.beside = nn.Parameter(0.3 * torch.randn(2, UNITS))
        self.overall = nn.Linear(UNITS, UNITS)
        self.gates, self.targets, self.result = (nn.Linear(UNITS, UNITS) for _ in range(3))
        with torch.no_grad():
            self.gates.bias.copy_(torch.linspace(-3.5, 2.5, UNITS))

    def forward(self, x: Tensor, ages: Tensor) -> Tensor:
        padded = nn.functional.pad(x, (0, 0, self.reach, self.reach))
        heard = x + self.overall(x.mean(2, keepdim=True))
        heard = heard.addcmul(padded[:, :, : -2 * self.reach], self.beside[0])
        heard = heard.addcmul(padded[:, :, 2 * self.reach :], self.beside[1])
        change: Tensor = self.result(follow(self.gates(heard), self.targets(heard).relu(), ages))
        return x + change


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first, self.last = nn.Linear(FEATURES, UNITS), nn.Linear(UNITS, 3)
        self.layers = nn.ModuleList(Layer(1 << index) for index in range(LAYERS))

    def forward(self, features: Tensor, references: Tensor, ages: Tensor) -> tuple[Tensor, Tensor]:
        """Each band's floor as a base-2 logarithm, and the share of its lines that is noise."""
        x = self.first(features)
        for layer in self.layers:
            x = layer(x, ages)
        offset, log_odds, line_odds = self.last(x).split(1, -1)
        return follow(log_odds, references[..., None] + offset, ages)[..., 0], line_odds[..., 0].sigmoid()
