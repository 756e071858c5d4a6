"""Convolutions in PyTorch.

In every layout the indices of x are (N, ..., G, C), of w (G, K, ..., C) and of y (N, ..., G, K).
"""

import torch
from pytorch_epilogues import ALPHA, EPILOGUES, unfused
from pytorch_row import Function, Row, Way
from torch import Tensor

List = list[int]


class Convolution:
    """A line is an image of height 1, since PyTorch has no channels-last form for it."""

    def __init__(self, row: Row) -> None:
        lists: dict[str, List] = row.constants
        self.is_line = len(lists["input"]) == 1
        one, zero = ([1], [0]) if self.is_line else ([], [])
        self.filter, self.input = one + lists["filter"], one + lists["input"]
        self.stride, self.dilation = one + lists["stride"], one + lists["dilation"]
        # PyTorch pads both ends alike, so the rest of the padding is made part of x.
        pads = list(zip(zero + lists["left_pad"], zero + lists["right_pad"], strict=True))
        self.padding = [min(pair) for pair in pads]
        self.margins = [[pad - min(pair) for pad in pair] for pair in pads]
        self.groups = row.inputs[0].lengths[-2]
        self.has_channels_last = row.inputs[0].strides[-1] == 1
        self.settings = self.stride, self.padding, self.dilation, self.groups
        not_transposed = False, [0] * len(self.stride)
        self.general_settings = (*self.settings[:3], *not_transposed, self.groups)

    def images(self, tensor: Tensor) -> Tensor:
        """x or y, with its indices in PyTorch's order."""
        return (tensor.unsqueeze(1) if self.is_line else tensor).flatten(-2).movedim(-1, 1)

    def inputs(self, x: Tensor) -> Tensor:
        margins = [margin for pair in reversed(self.margins) for margin in pair]
        return torch.nn.functional.pad(self.images(x), margins) if any(margins) else self.images(x)

    def filters(self, w: Tensor) -> Tensor:
        """Laid out as the images are, or PyTorch would copy those."""
        filters = w.reshape(-1, *self.filter, w.shape[-1]).movedim(-1, 1)
        return filters if self.has_channels_last else filters.contiguous()

    def blank(self, like: Tensor, first: int, channels: int, lengths: List) -> Tensor:
        if self.has_channels_last:
            return like.new_empty(first, *lengths, channels).movedim(-1, 1)
        return like.new_empty(first, channels, *lengths)

    def operands(self, direction: str, a: Tensor, b: Tensor) -> tuple[Tensor, Tensor]:
        """x and w in PyTorch's order. Of the one that is to be found, only the layout is read."""
        if direction == "fwd":
            return self.inputs(a), self.filters(b)
        if direction == "bwd_weight":
            filters = self.groups * a.shape[-1]
            return self.inputs(b), self.blank(a, filters, b.shape[-1], self.filter)
        lengths = [n + sum(pair) for n, pair in zip(self.input, self.margins, strict=True)]
        return self.blank(a, len(a), self.groups * b.shape[-1], lengths), self.filters(b)

    def run(self, direction: str, a: Tensor, b: Tensor) -> Tensor:
        x, w = self.operands(direction, a, b)
        if direction == "fwd":
            return torch.convolution(x, w, None, *self.general_settings).movedim(1, -1)
        wanted = [direction == "bwd_data", direction == "bwd_weight", False]
        gradients = torch.ops.aten.convolution_backward(
            self.images(a), x, w, None, *self.general_settings, wanted
        )
        if direction == "bwd_weight":
            return gradients[1].movedim(1, -1)
        axes = zip(self.input, self.margins, strict=True)
        inside = [slice(margins[0], margins[0] + length) for length, margins in axes]
        return gradients[0][:, :, *inside].movedim(1, -1)


def convolution_ways(row: Row, direction: str, steps: str) -> list[Way]:
    convolution, lengths = Convolution(row), row.outputs[0].lengths
    # No convolution of PyTorch's has results that are wider than its factors.
    dtype = torch.float32 if row.outputs[0].dtype == torch.float32 else row.factor_type()
    adds_factors = steps == "scaleadd_ab"
    epilogue = EPILOGUES["" if adds_factors else steps]

    def function(a: Tensor, b: Tensor, *ds: Tensor) -> Tensor | tuple[Tensor, ...]:
        if adds_factors:
            a, b, ds = ds[0].add(a, alpha=ALPHA), ds[1].add(b, alpha=ALPHA), ()
        sums = unfused(lambda: convolution.run(direction, a.to(dtype), b.to(dtype)).view(lengths))
        return epilogue(sums, *ds)

    fuses = steps != "" or row.converts() or not convolution.has_channels_last
    return [Way("convolution", function, fuses)]


def cudnn_ways(row: Row, direction: str, steps: str) -> list[Way]:
    """One call of cuDNN, if there is one for the row."""
    if row.converts():
        return []
    c = Convolution(row)
    if direction != "fwd":
        x, w = c.operands(direction, *(spec.empty(row.device) for spec in row.inputs[:2]))
        backend = torch._C._select_conv_backend(x, w, None, *c.general_settings)
        is_offered = steps == "" and backend == torch._C._ConvBackend.Cudnn
        return convolution_ways(row, direction, steps) if is_offered else []

    search = {"benchmark": True, "deterministic": False, "allow_tf32": False}
    calls: dict[str, Function] = {
        "": lambda x, w: torch.cudnn_convolution(
            x, w, c.padding, c.stride, c.dilation, c.groups, **search
        ),
        "bias_relu": lambda x, w, bias: torch.cudnn_convolution_relu(
            x, w, bias.flatten(), *c.settings
        ),
        "add_bias_relu": lambda x, w, d, bias: torch.cudnn_convolution_add_relu(
            x, w, c.images(d), 1.0, bias.flatten(), *c.settings
        ),
    }

    def function(x: Tensor, w: Tensor, *ds: Tensor) -> Tensor:
        y: Tensor = calls[steps](c.inputs(x), c.filters(w), *ds)
        return y.movedim(1, -1)

    return [Way("convolution", function)] if steps in calls else []
