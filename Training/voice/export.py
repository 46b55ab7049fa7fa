"""Writes the weights that the engine embeds, and the outputs that its tests hold it to."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile
import torch
from scipy import fft
from torch import Tensor, nn

from .fitting import WINDOWS, Stream
from .network import Mixer, Network
from .scenes import RATE_HZ, Scenes, rms
from .spectra import COMBS, LONG, pitch_scores

FIXTURE_SAMPLES, FIXTURE_SEED = 96 * LONG.hop, 1


def affine(matrix: Tensor, bias: Tensor | None = None) -> Iterator[Tensor]:
    """`matrix` is [input, output]."""
    yield matrix
    yield torch.zeros(matrix.shape[1]) if bias is None else bias


def tensors_of(*parts: nn.Module | Tensor) -> Iterator[Tensor]:
    for part in parts:
        if isinstance(part, nn.Linear):
            yield from affine(part.weight.T, part.bias)
        elif isinstance(part, nn.LSTM):
            from_input, from_output, input_bias, output_bias = part.parameters()
            yield from affine(from_input.T, input_bias)
            yield from affine(from_output.T, output_bias)
        elif isinstance(part, Mixer):
            yield from tensors_of(part.narrow, part.across.permute(2, 1, 0), part.widen)
        elif isinstance(part, nn.Module):
            yield from tensors_of(*part.children())
        else:
            yield part


def write_weights(network: Network, path: Path) -> None:
    """In half precision, in the order of VoiceWeights.h. The network is left rounded likewise."""
    trunk = network.half().float().trunk
    tensors = (
        *affine(pitch_scores(torch.eye(len(COMBS)))),
        *affine(COMBS.T * 2),
        *tensors_of(trunk.encoder, trunk.band_bias, trunk.embedding, trunk.blocks),
        *tensors_of(network.mix, network.master, network.live),
    )
    torch.cat([tensor.detach().flatten() for tensor in tensors]).numpy().astype("<f2").tofile(path)


def write_fixture(network: Network, corpus: Path, path: Path) -> None:
    """Its channels are a synthetic song, the same in noise, and the estimates of `live`, `mix` and `master`."""
    scenes = Scenes(corpus, FIXTURE_SAMPLES, FIXTURE_SEED)
    song, noise = fft.irfft(scenes.song_or_laughter()), fft.irfft(scenes.coloured())
    song *= np.clip(20 * (scenes.seconds - 0.4), 0, 1)
    clean = 0.05 * song / rms(song)
    noisy = (np.round((clean + 0.025 * noise / rms(noise)) * 2**15) / 2**15).astype(np.float32)
    with torch.no_grad():
        estimates = Stream(network, 1).estimates(torch.from_numpy(noisy)[None], torch.tensor([RATE_HZ / 2]), WINDOWS)
    channels = [clean[: -LONG.hop], noisy[: -LONG.hop], *(estimate[0].numpy() for estimate in estimates)]
    soundfile.write(path, np.round(np.stack(channels, 1) * 2**15).astype(np.int16), RATE_HZ)
