"""A dropout that is quick on a CPU, where torch's own is slow."""

import torch
from torch import Tensor, nn


class ByteDropout(nn.Dropout):
    """Draws one random byte for each value, eight at a time."""

    def forward(self, values: Tensor) -> Tensor:
        dropped = round(256 * self.p)
        if not self.training or not dropped:
            return values
        if values.device.type != "cpu":
            return super().forward(values)
        draws = torch.empty(-(-values.numel() // 8), dtype=torch.int64).random_(-(2**63), None)
        is_kept = draws.view(torch.uint8)[: values.numel()].view(values.shape) >= dropped
        return values * is_kept.to(values.dtype).mul_(256 / (256 - dropped))
