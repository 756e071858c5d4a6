"""The ways in which PyTorch can run each op of ckBenchmark."""

import functools
import math
import re

import torch
from pytorch_convolutions import convolution_ways, cudnn_ways
from pytorch_epilogues import ALPHA, EPILOGUES
from pytorch_products import complex_ways, gemm_ways, grouped_ways
from pytorch_row import Function, Row, Tensors, Way
from torch import Tensor
from torch.nn import functional

List = list[int]

CONVOLUTION = re.compile("(?:grouped_conv|conv2d)_(fwd|bwd_data|bwd_weight)_?(.*)")
GEMM = re.compile("(gemm|batched_gemm|grouped_gemm|contraction)_?(.*)")


def batchnorm_infer(
    x: Tensor, mean: Tensor, variance: Tensor, gamma: Tensor, beta: Tensor, epsilon: float
) -> Tensor:
    weights = gamma.float(), beta.float()
    y = functional.batch_norm(x.movedim(-1, 1), mean, variance, *weights, eps=epsilon)
    return y.movedim(1, -1)


def images_to_pool(x: Tensor) -> Tensor:
    return (x.half() if x.dtype.itemsize == 1 else x).movedim(-1, 1)


def max_pool(x: Tensor, window: List, stride: List, padding: List) -> Tensor:
    pool = functional.max_pool2d if len(window) == 2 else functional.max_pool3d
    return pool(images_to_pool(x), window, stride, padding).movedim(1, -1)


def max_pool_indices(x: Tensor, window: List, stride: List, padding: List) -> Tensors:
    pool = functional.max_pool2d if len(window) == 2 else functional.max_pool3d
    y, pixels = pool(images_to_pool(x), window, stride, padding, return_indices=True)
    # PyTorch counts the pixels of one plane, and the library the elements of x.
    images, channels = (torch.arange(x.shape[axis], device=x.device) for axis in (0, -1))
    starts = images.view(-1, *[1] * (x.dim() - 1)) * x.stride(0) + channels
    return y.movedim(1, -1), starts.add(pixels.movedim(1, -1), alpha=x.shape[-1])


def avg_pool(x: Tensor, window: List, stride: List, padding: List) -> Tensor:
    pool = functional.avg_pool2d if len(window) == 2 else functional.avg_pool3d
    if len(window) == 3 and not x.is_cuda:  # The CPU has it for no narrower type.
        x = x.float()
    return pool(images_to_pool(x), window, stride, padding).movedim(1, -1)


def layernorm(x: Tensor, gamma: Tensor, beta: Tensor, epsilon: float) -> Tensor:
    return functional.layer_norm(x, gamma.shape, gamma, beta, epsilon)


def groupnorm(x: Tensor, gamma: Tensor, beta: Tensor, epsilon: float) -> Tensor:
    images = x.flatten(3).movedim(-1, 1)
    y = functional.group_norm(images, len(gamma), gamma.view(-1), beta.view(-1), epsilon)
    return y.movedim(1, -1).contiguous()


def reduce(x: Tensor, dims: List, op: float, has_indices: float) -> Tensor | Tensors:
    name = ("sum", "prod", "min", "max", "amax", "mean", "norm1", "norm2")[int(op)]
    if has_indices or name == "prod":  # These take one dimension.
        rows = x.movedim(dims, list(range(-len(dims), 0))).flatten(-len(dims))
        result = rows.abs().max(-1) if name == "amax" else getattr(rows, name)(-1)
        return (result.values, result.indices) if has_indices else result
    if order := {"amax": math.inf, "norm1": 1, "norm2": 2}.get(name):
        return torch.linalg.vector_norm(x if x.is_floating_point() else x.float(), order, dims)
    return getattr(x, {"min": "amin", "max": "amax"}.get(name, name))(dims)


# The ops that only memory limits. Each takes its inputs, and then its constants.
PASSES: dict[str, Function] = {
    "broadcast_add": lambda x, bias: x + bias,
    "nchw_to_nhwc": lambda x: x.movedim(1, -1),
    "nhwc_to_nchw": lambda x: x.movedim(-1, 1),
    "permute_scale": lambda x: x.movedim(1, -1) * ALPHA,
    "batchnorm_infer": batchnorm_infer,
    **dict.fromkeys(["max_pool2d", "max_pool3d"], max_pool),
    **dict.fromkeys(["max_pool2d_indices", "max_pool3d_indices"], max_pool_indices),
    **dict.fromkeys(["avg_pool2d", "avg_pool3d"], avg_pool),
    **dict.fromkeys(["reduce", "reduce_rows", "reduce_columns"], reduce),
    "softmax": lambda x: x.softmax(-1),
    "layernorm": layernorm,
    "add_layernorm": lambda x, d, gamma, beta, epsilon: layernorm(x + d, gamma, beta, epsilon),
    "groupnorm": groupnorm,
    "groupnorm_swish": lambda *inputs, **named: functional.silu(groupnorm(*inputs, **named)),
}


def ways_for(row: Row) -> list[Way]:
    if match := CONVOLUTION.fullmatch(row.op):
        return convolution_ways(row, match[1], match[2])
    if match := GEMM.fullmatch(row.op):
        return (grouped_ways if match[1] == "grouped_gemm" else gemm_ways)(row, EPILOGUES[match[2]])
    if row.op == "cgemm":
        return complex_ways(row)
    return [Way(row.op, functools.partial(PASSES[row.op], **row.constants), fuses=True)]


def cudnn_ways_for(row: Row) -> list[Way]:
    match = CONVOLUTION.fullmatch(row.op)
    return cudnn_ways(row, match[1], match[2]) if match else []
