"""What follows the sums of a GEMM, a contraction or a convolution, by its part of the op's name.

An epilogue takes `Sums`, and then the Ds and any further inputs.
"""

from collections.abc import Callable
from typing import Protocol

import torch
from pytorch_row import Function, Tensors
from torch import Tensor
from torch.nn import functional

# As in profiler/ops/. Every result is checked, so they cannot differ unnoticed.
ALPHA = 0.75
BETA = -1.5
REQUANT_SCALE = 0.002
LAYERNORM_EPSILON = 1e-5
BATCHNORM_EPSILON = 4


class Sums(Protocol):
    """Gives alpha A B + beta `addend`, after a ReLU if asked: all that one call may fuse."""

    def __call__(
        self, addend: Tensor | None = None, alpha: float = 1, beta: float = 1, relu: bool = False
    ) -> Tensor: ...


def unfused(product: Callable[[], Tensor]) -> Sums:
    def sums(
        addend: Tensor | None = None, alpha: float = 1, beta: float = 1, relu: bool = False
    ) -> Tensor:
        c = product()
        if addend is None:
            c = c if alpha == 1 else c * alpha
        elif alpha == beta == 1:
            c = (c if c.is_floating_point() else c.float()).add_(addend)
        elif torch.compiler.is_compiling():  # Version 2.11 would drop the alpha of `torch.add`.
            c = addend * beta + c * alpha
        else:  # The result is laid out as the first operand is, so it needs no further copy.
            c = torch.add(addend * beta, c, alpha=alpha)
        return c.relu_() if relu else c

    return sums


def fast_gelu(x: Tensor) -> Tensor:
    return functional.gelu(x, approximate="tanh")


def relu_to_i8(x: Tensor) -> Tensor:
    return x.clamp_(0, 127).round_().to(torch.int8)


def with_row_means(c: Tensor) -> Tensors:
    if torch.compiler.is_compiling():
        squares = c.float().square().mean(-1)
    else:  # This writes no f32 copy of C.
        squares = torch.linalg.vector_norm(c, dim=-1, dtype=torch.float32).square_() / c.shape[-1]
    return c, c.mean(-1, dtype=torch.float32), squares


def layernorm(x: Tensor, gamma: Tensor, beta: Tensor) -> Tensor:
    return functional.layer_norm(x, gamma.shape, gamma, beta, LAYERNORM_EPSILON)


def batchnorm(x: Tensor, mean: Tensor, variance: Tensor, gamma: Tensor, beta: Tensor) -> Tensor:
    scale = gamma * (variance + BATCHNORM_EPSILON).rsqrt()
    return torch.addcmul(beta - mean * scale, x, scale)


EPILOGUES: dict[str, Function] = {
    "": lambda sums: sums(),
    "add": lambda sums, bias: sums(bias),
    "add_add": lambda sums, bias, d: sums(bias).add_(d),
    "add_add_fastgelu": lambda sums, bias, d: fast_gelu(sums(bias).add_(d)),
    "add_add_reduce": lambda sums, bias, d: with_row_means(sums(bias).add_(d)),
    "add_bias_relu": lambda sums, d, bias: sums(bias).add_(d).relu_(),
    "add_fastgelu": lambda sums, bias: fast_gelu(sums(bias)),
    "add_hardswish_add": lambda sums, bias, d: functional.hardswish(sums(bias)).add_(d),
    "add_multiply": lambda sums, bias, d: sums(bias).mul_(d),
    "add_relu": lambda sums, bias: sums(bias, relu=True),
    "add_relu_add": lambda sums, bias, d: sums(bias, relu=True).add_(d),
    "add_relu_add_layernorm": lambda sums, bias, d, gamma, beta: layernorm(
        sums(bias, relu=True).add_(d), gamma, beta
    ),
    "add_requant": lambda sums, bias: relu_to_i8(sums(bias).mul_(REQUANT_SCALE)),
    "add_silu": lambda sums, bias: functional.silu(sums(bias)),
    "bias_bnorm_clamp": lambda sums, bias, *norm: batchnorm(sums(bias), *norm).clamp_(0, 1),
    "bias_clamp": lambda sums, bias: sums(bias).clamp_(0, 1),
    "bias_requant_per_channel": lambda sums, bias, scales: sums(bias, relu=True) * scales,
    "bilinear": lambda sums, d: sums(d, ALPHA, BETA),
    "clamp": lambda sums: sums().clamp_(0, 1),
    "fastgelu": lambda sums: fast_gelu(sums()),
    "multiply_add": lambda sums, scales, d: torch.addcmul(d, sums(), scales),
    "multiply_add_fastgelu": lambda sums, scales, d: fast_gelu(torch.addcmul(d, sums(), scales)),
    "multiply_multiply": lambda sums, columns, rows: (sums() * columns).mul_(rows),
    "reduce": lambda sums: with_row_means(sums()),
    "requant": lambda sums: relu_to_i8(sums(alpha=REQUANT_SCALE)),
    "requant_per_channel": lambda sums, scales: sums(relu=True) * scales,
    "requant_relu_requant": lambda sums: relu_to_i8(sums(alpha=ALPHA * REQUANT_SCALE)),
    "scale": lambda sums: sums(alpha=ALPHA),
    "scale_add_scale_add_relu": lambda sums, d, bias: sums(d, ALPHA, BETA).add_(bias).relu_(),
}
EPILOGUES |= {
    alias: EPILOGUES[name]
    for name, aliases in {
        "": ["permute", "splitk", "streamk", "universal"],
        "add": ["bias_permute"],
        "add_relu": ["bias_relu"],
        "add_relu_add": ["bias_relu_add"],
        "add_requant": ["bias_requant"],
    }.items()
    for alias in aliases
}
