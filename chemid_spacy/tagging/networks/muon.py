"""Muon (Jordan et al. 2024), which teaches a small transformer more in each step than Adam."""

from collections.abc import Iterable

import torch
from torch import Tensor

_MOMENTUM, _ITERATIONS = 0.9, 5
_COEFFICIENTS = 3.4445, -4.775, 2.0315
# With this a step is about as large as Adam's at the same rate.
_SCALE = 0.2


class Muon:
    """In float32. torch's own works in bfloat16, which many CPUs can only emulate."""

    def __init__(self, matrices: Iterable[Tensor]) -> None:
        self._momenta = {matrix: torch.zeros_like(matrix) for matrix in matrices}

    @torch.no_grad()
    def step(self, rate: float, decay: float) -> None:
        for matrix, momentum in self._momenta.items():
            if matrix.grad is not None:
                momentum.lerp_(matrix.grad, 1 - _MOMENTUM)
                update = _orthogonal(matrix.grad.lerp(momentum, _MOMENTUM))
                size = rate * _SCALE * max(matrix.shape) ** 0.5
                matrix.mul_(1 - rate * decay).sub_(update, alpha=size)


def _orthogonal(matrix: Tensor) -> Tensor:
    """By Newton-Schulz iteration, which brings every singular value near 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    first, third, fifth = _COEFFICIENTS
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(_ITERATIONS):
        gram = matrix @ matrix.T
        matrix = matrix.addmm(gram.addmm(gram, gram, beta=third, alpha=fifth), matrix, beta=first)
    return matrix
