"""A row of ckBenchmark as PyTorch sees it, and what a way to run one is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

TYPES = {
    "f16": torch.float16,
    "bf16": torch.bfloat16,
    "f32": torch.float32,
    "f64": torch.float64,
    "i8": torch.int8,
    "i32": torch.int32,
    "f8_ocp": torch.float8_e4m3fn,
    "bf8_ocp": torch.float8_e5m2,
    "f8_fnuz": torch.float8_e4m3fnuz,
    "bf8_fnuz": torch.float8_e5m2fnuz,
}

Tensors = tuple[Tensor, ...]
Function = Callable[..., Tensor | Tensors]


class Spec:
    """A tensor, less the first dimensions if it is broadcast along them."""

    def __init__(
        self, type: str, precision: str, axes: str, lengths: list[int], strides: list[int]
    ) -> None:
        first = next((axis for axis, stride in enumerate(strides) if stride != 0), 0)
        self.dtype = TYPES[type]
        self.precision = TYPES[precision]
        self.axes = axes[first:]
        self.strides = [max(stride, 1) for stride in strides[first:]]
        self.lengths = [n if s != 0 else 1 for n, s in zip(lengths, strides, strict=True)][first:]
        self.storage_order = sorted(range(len(self.axes)), key=lambda axis: -self.strides[axis])

    def empty(self, device: str) -> Tensor:
        return torch.empty_strided(self.lengths, self.strides, dtype=self.dtype, device=device)

    def stored(self, result: Tensor) -> Tensor:
        """`result`, rounded to this type and with its dimensions as they lie in memory."""
        if result.dtype != self.dtype and self.dtype.itemsize == 1:
            limits = torch.finfo if self.dtype.is_floating_point else torch.iinfo
            result = result.clamp(limits(self.dtype).min, limits(self.dtype).max)
            if result.is_floating_point() and not self.dtype.is_floating_point:
                result = result.round_()
        return result.to(self.dtype).reshape(self.lengths).permute(self.storage_order).contiguous()


class Row:
    def __init__(self, description: dict[str, Any], device: str) -> None:
        self.op: str = description["op"]
        self.inputs = [Spec(**spec) for spec in description["inputs"]]
        self.outputs = [Spec(**spec) for spec in description["outputs"]]
        self.constants: dict[str, Any] = description["constants"]
        self.device = device

    def factor_type(self) -> torch.dtype:
        """A type that holds both factors exactly, and that any of PyTorch's products takes."""
        for spec in self.inputs[:2]:
            for dtype in (spec.precision, spec.dtype):
                if dtype.itemsize > 1:
                    return dtype
        return torch.bfloat16

    def converts(self) -> bool:
        return any(spec.dtype != self.factor_type() for spec in self.inputs[:2] + self.outputs[:1])


@dataclass(frozen=True)
class Way:
    """`function` takes the inputs, and gives the outputs in any type and layout."""

    name: str
    function: Function
    # What the compiler can do for it: fuse its steps, or pad odd sizes.
    fuses: bool = False
    pads: bool = False

    def complete(self, row: Row) -> Callable[..., Tensors]:
        """The function, and then whatever it takes to store the outputs as the library does."""
        function, outputs = self.function, row.outputs

        def run(*inputs: Tensor) -> Tensors:
            result = function(*inputs)
            results = result if isinstance(result, tuple) else (result,)
            return tuple(spec.stored(each) for spec, each in zip(outputs, results, strict=True))

        return run
