"""GEMMs of every kind, and contractions, in PyTorch."""

import itertools
import math
from collections.abc import Callable

import torch
from pytorch_epilogues import EPILOGUES, Sums, unfused
from pytorch_row import Function, Row, Spec, Tensors, Way
from torch import Tensor

Multiply = Callable[[Tensor, Tensor], Tensor]

E4M3 = (torch.float8_e4m3fn, torch.float8_e4m3fnuz)
# Libraries multiply 8-bit matrices only along K, in rows of a multiple of this many.
NARROW_ALIGNMENT = 16


def as_matrices(spec: Spec, *groups: str) -> Callable[[Tensor], Tensor]:
    """Makes each group of axes one dimension, which is a copy if they do not lie together."""
    order = [spec.axes.index(axis) for axis in "".join(groups)]
    lengths = [math.prod(spec.lengths[spec.axes.index(x)] for x in each) for each in groups if each]
    return lambda tensor: tensor.permute(order).reshape(lengths)


def converting(row: Row) -> Multiply:
    dtype = row.factor_type()
    has_wide_sums = dtype.itemsize == 2 and (
        row.outputs[0].dtype.itemsize > 2 or all(x.dtype == torch.int8 for x in row.inputs[:2])
    )

    def multiply(a: Tensor, b: Tensor) -> Tensor:
        if not has_wide_sums:
            return a.to(dtype) @ b.to(dtype)
        if not a.is_cuda:  # Only a GPU has products with wider results.
            return a.float() @ b.float()
        product = torch.mm if a.dim() == 2 else torch.bmm
        return product(a.to(dtype), b.to(dtype), out_dtype=torch.float32)

    return multiply


def padded(matrix: Tensor, least_rows: int = 0, row_multiple: int = 1) -> Tensor:
    """An 8-bit matrix in aligned rows, and scales with as many rows."""
    rows = max(least_rows - len(matrix), -len(matrix) % row_multiple)
    columns = -matrix.shape[1] % NARROW_ALIGNMENT if matrix.dtype.itemsize == 1 else 0
    if rows or columns:
        bits = matrix.view(torch.int8) if matrix.dtype.itemsize == 1 else matrix
        matrix = torch.nn.functional.pad(bits, (0, columns, 0, rows)).view(matrix.dtype)
    # Unless it is told the strides, the compiler chooses a layout of its own.
    return matrix.contiguous().as_strided(matrix.shape, (matrix.shape[1], 1))


def padded_columns(matrix: Tensor) -> Tensor:
    return padded(matrix.T, row_multiple=NARROW_ALIGNMENT).T


def int_mm(a: Tensor, b: Tensor) -> Tensor:
    least_rows = 32 if len(a) <= 16 else 0
    return torch._int_mm(padded(a, least_rows), padded_columns(b))[: len(a), : b.shape[1]]


def scaled_mm(a: Tensor, b: Tensor, column_scales: Tensor, row_scales: Tensor) -> Tensor:
    if column_scales.dim() > 0:
        column_scales = padded_columns(column_scales.view(1, -1)).view(1, -1)
        row_scales = row_scales.view(-1).view(-1, 1)
    factors = padded(a), padded_columns(b)
    c = torch._scaled_mm(*factors, row_scales, column_scales, out_dtype=torch.bfloat16)
    return c[:, : b.shape[1]]


def blas_sums(a: Tensor, b: Tensor) -> Sums:
    """The compiler folds an addend into the kernel that follows. Eager mode has it in the GEMM."""

    def sums(
        addend: Tensor | None = None, alpha: float = 1, beta: float = 1, relu: bool = False
    ) -> Tensor:
        if addend is None or torch.compiler.is_compiling():
            return unfused(lambda: a @ b)(addend, alpha, beta, relu)
        call = torch._addmm_activation if relu else torch.addmm
        return call(addend, a, b, alpha=alpha, beta=beta)

    return sums


def gemm_ways(row: Row, epilogue: Function) -> list[Way]:
    a, b = row.inputs[:2]
    e = row.outputs[0]
    batch = "".join(axis for axis in e.axes if axis in a.axes and axis in b.axes)
    m, n = ("".join(x for x in e.axes if x in of.axes and x not in batch) for of in (a, b))
    k = "".join(axis for axis in a.axes if axis not in e.axes)
    matrices_a, matrices_b = as_matrices(a, batch, m, k), as_matrices(b, batch, k, n)

    def by(multiply: Multiply) -> Function:
        return lambda a, b, *rest: epilogue(
            unfused(lambda: multiply(matrices_a(a), matrices_b(b)).reshape(e.lengths)), *rest
        )

    def by_blas(a: Tensor, b: Tensor, *rest: Tensor) -> Tensor | Tensors:
        return epilogue(blas_sums(a, b), *rest)

    is_single = e.axes == "mn"
    is_odd = any(length % 8 != 0 for length in a.lengths[len(batch) :] + b.lengths[len(batch) :])
    pads = is_odd and row.device == "cuda"
    if is_single and not row.converts():
        return [Way("addmm", by_blas, epilogue not in (EPILOGUES[""], EPILOGUES["add"]), pads)]
    fuses = row.converts() or row.op != "batched_gemm"
    ways = [Way("matmul", by(converting(row)), fuses, pads)]
    if is_single and a.dtype == b.dtype == torch.int8:
        ways.append(Way("_int_mm", by(int_mm), fuses=True))
    if is_single and a.dtype == b.dtype and a.dtype in E4M3 and row.device == "cuda":
        one = torch.ones((), device=row.device)
        is_scaled = epilogue is EPILOGUES["multiply_multiply"]
        function = scaled_mm if is_scaled else by(lambda a, b: scaled_mm(a, b, one, one))
        ways.append(Way("_scaled_mm", function, fuses=True))
    return ways


def complex_ways(row: Row) -> list[Way]:
    def four_products(*parts: Tensor) -> Tensors:
        a_real, b_real, a_imag, b_imag = (part.to(row.factor_type()) for part in parts)
        real = (a_real @ b_real).addmm_(a_imag, b_imag, alpha=-1)
        return real, (a_real @ b_imag).addmm_(a_imag, b_real)

    return [Way("four products", four_products)]


def grouped_ways(row: Row, epilogue: Function) -> list[Way]:
    rows, dtype = row.constants["group_rows"], row.factor_type()
    ends = torch.tensor(list(itertools.accumulate(rows)), dtype=torch.int32, device=row.device)

    def loop(a: Tensor, b: Tensor) -> Tensor:
        e = a.new_empty(a.shape[0], b.shape[2])
        for a_part, b_part, e_part in zip(a.split(rows), b, e.split(rows), strict=True):
            torch.mm(a_part, b_part, out=e_part)
        return e

    def by(multiply: Multiply) -> Function:
        return lambda a, b: epilogue(unfused(lambda: multiply(a.to(dtype), b.to(dtype))))

    ways = [Way("loop of mm", by(loop))]
    a, b = row.inputs
    is_aligned = a.strides[1] == 1 and all(length % 8 == 0 for length in b.lengths[1:])
    # For other types it reads the offsets on the host, which a graph cannot capture.
    if dtype == torch.bfloat16 and is_aligned and len(rows) < 1024:
        ways.append(Way("_grouped_mm", by(lambda a, b: torch._grouped_mm(a, b, offs=ends))))
    return ways
