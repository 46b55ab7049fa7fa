"""One causal trunk, with a head for each window. Each head gives log (signal height / noise height).

Activations are [frame, clip, band, channel]. A band is eight rectangles, and all bands share their weights.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm, pad, silu

from .spectra import FEATURES, LONG, RECTANGLES, SHORT, contrast

BANDS, CHANNELS, BLOCKS = 16, 64, 3
BAND_RECTANGLES, MARGIN_RECTANGLES = RECTANGLES // BANDS, 4
MIXED_CHANNELS = 32

# The first features also reach the output directly, with slopes that the network sets.
DIRECT_FEATURES = 2

# The later frames that `master` sees, and the channels that it takes from each.
FRAMES_AHEAD, AHEAD_CHANNELS = (1, 2, 3, 4, 6, 8, 10, 12), 16

# `live` hears of a long frame this many short ones after it ends, since the work is spread over ticks.
LIVE_DELAY_FRAMES, LIVE_CONTEXT, LIVE_CHANNELS = 1, 2, 64

Memory = tuple[Tensor, Tensor]


class Mixer(nn.Module):
    """Lets the bands hear one another: each of its channels has a matrix across them."""

    def __init__(self) -> None:
        super().__init__()
        self.narrow = nn.Linear(CHANNELS, MIXED_CHANNELS)
        neighbours = torch.exp(-(torch.arange(BANDS)[:, None] - torch.arange(BANDS)).abs() / 3)
        self.across = nn.Parameter(
            0.5 * torch.eye(BANDS) + 0.3 * neighbours * torch.randn(MIXED_CHANNELS, BANDS, BANDS)
        )
        self.widen = nn.Linear(MIXED_CHANNELS, CHANNELS)

    def forward(self, x: Tensor) -> Tensor:
        # With the channel first, the matrices apply without a copy.
        narrow = silu(torch.addmm(self.narrow.bias[:, None], self.narrow.weight, x.flatten(0, 2).T))
        mixed = silu(torch.bmm(narrow.view(MIXED_CHANNELS, -1, BANDS), self.across))
        wide: Tensor = self.widen(mixed.flatten(1).T)
        return x + wide.view_as(x)


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.recurrence = nn.LSTM(CHANNELS, CHANNELS)
        self.mixer = Mixer()

    def forward(self, x: Tensor, memory: Memory | None) -> tuple[Tensor, Memory]:
        recalled, kept = self.recurrence(layer_norm(x, [CHANNELS]).flatten(1, 2), memory)
        return self.mixer(x + recalled.view_as(x)), kept


class Decoder(nn.Module):
    def __init__(self, outputs: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(CHANNELS, CHANNELS)
        self.output = nn.Linear(CHANNELS, outputs)

    def forward(self, x: Tensor, encoded: Tensor) -> Tensor:
        outputs: Tensor = self.output(silu(self.hidden(x) + encoded))
        return outputs.float()


def log_ratios(terms: Tensor, features: Tensor) -> Tensor:
    offset, *slopes = (term.flatten(2) for term in terms.chunk(1 + DIRECT_FEATURES, -1))
    for index, slope in enumerate(slopes):
        offset = offset + slope * features[..., index]
    return offset


class Trunk(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = nn.Linear((BAND_RECTANGLES + 2 * MARGIN_RECTANGLES) * FEATURES, CHANNELS, bias=False)
        self.band_bias = nn.Parameter(0.1 * torch.randn(BANDS, CHANNELS))
        self.embedding = nn.Linear(CHANNELS, CHANNELS)
        self.blocks = nn.ModuleList(Block() for _ in range(BLOCKS))

    def forward(self, features: Tensor, memories: list[Memory | None]) -> tuple[Tensor, Tensor]:
        """The last block's output and the encoder's. It leaves each block's memory in `memories`."""
        padded = pad(features.flatten(2), (MARGIN_RECTANGLES * FEATURES,) * 2)
        encoded = self.encoder(padded.unfold(2, self.encoder.in_features, BAND_RECTANGLES * FEATURES))
        encoded = encoded + self.band_bias.to(encoded.dtype)
        x = self.embedding(silu(encoded))
        for index, block in enumerate(self.blocks):
            x, memories[index] = block(x, memories[index])
        return x, encoded


class MixHead(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.decoder = Decoder(BAND_RECTANGLES * (1 + DIRECT_FEATURES))

    def forward(self, x: Tensor, encoded: Tensor, features: Tensor) -> Tensor:
        return log_ratios(self.decoder(x, encoded), features)


class MasterHead(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.summary = nn.Linear(CHANNELS, AHEAD_CHANNELS)
        self.foresight = nn.Linear(len(FRAMES_AHEAD) * AHEAD_CHANNELS, CHANNELS)
        self.mixer = Mixer()
        self.decoder = Decoder(BAND_RECTANGLES * (1 + DIRECT_FEATURES))

    def forward(self, x: Tensor, encoded: Tensor, features: Tensor) -> Tensor:
        summaries = pad(self.summary(x), (0, 0, 0, 0, 0, 0, 0, FRAMES_AHEAD[-1]))
        ahead = torch.cat([summaries[offset : offset + len(x)] for offset in FRAMES_AHEAD], -1)
        return log_ratios(self.decoder(self.mixer(x + self.foresight(ahead)), encoded), features)


class LiveHead(nn.Module):
    """The trunk's frames end too long ago for an onset, so a small recurrence on short frames corrects them."""

    def __init__(self) -> None:
        super().__init__()
        self.decoder = Decoder(BAND_RECTANGLES + LIVE_CONTEXT)
        self.recurrence = nn.LSTM(RECTANGLES // 2 + BANDS * LIVE_CONTEXT, LIVE_CHANNELS)
        self.correction = nn.Linear(LIVE_CHANNELS, RECTANGLES // 2)

    def forward(self, x: Tensor, encoded: Tensor, floors: Tensor, loudness: Tensor) -> Tensor:
        """`loudness` is that of the short frames. Until the first long frame is known, its terms are zero."""
        repeats = LONG.hop // SHORT.hop

        def held(slow: Tensor) -> Tensor:
            late = pad(slow.flatten(2).repeat_interleave(repeats, 0), (0, 0, 0, 0, repeats - 1 + LIVE_DELAY_FRAMES, 0))
            return late[: len(loudness)]

        half = BAND_RECTANGLES // 2
        offset, slope, context = map(held, self.decoder(x, encoded).split([half, half, LIVE_CONTEXT], -1))
        above_floor = contrast(loudness, held(floors.unflatten(-1, (-1, 2)).mean(-1)))
        recalled, _ = self.recurrence(torch.cat([above_floor, context], -1))
        correction: Tensor = self.correction(recalled)
        return offset + slope * above_floor + correction


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.trunk, self.mix, self.master, self.live = Trunk(), MixHead(), MasterHead(), LiveHead()
