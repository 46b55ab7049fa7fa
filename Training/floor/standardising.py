"""Networks learn from features of zero mean and unit variance. The engine gives them the features as they are."""

import torch
from torch import Tensor, nn


class Standardiser:
    def __init__(self, rows: Tensor) -> None:
        self.mean, self.deviation = rows.mean(0), rows.std(0)

    def __call__(self, features: Tensor) -> Tensor:
        return (features - self.mean) / self.deviation

    def fold_into(self, first: nn.Linear) -> None:
        """Makes a layer that was fitted on standardised features take plain ones."""
        with torch.no_grad():
            first.weight /= self.deviation
            first.bias -= first.weight @ self.mean
