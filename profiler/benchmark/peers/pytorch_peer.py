"""PyTorch as a peer of ckBenchmark, which starts this script and tells it when to run.

Standard input is a socket. Each line on it is a JSON call to a method of `Peer`, and gets one line
in reply. The device is idle between calls, so this process never disturbs another's turn.
"""

import json
import math
import socket
import sys
import time
import traceback
from collections.abc import Callable
from typing import TypedDict

import torch
from torch import Tensor

TYPES = {"f16": torch.float16, "bf16": torch.bfloat16, "f32": torch.float32}
NOT_FINITE = 1e30  # Stands for NaN and infinity, which JSON lacks.


def fast_gelu(x: Tensor) -> Tensor:
    return torch.nn.functional.gelu(x, approximate="tanh")


def gemm(a: Tensor, b: Tensor) -> Tensor:
    return a @ b


def gemm_add(a: Tensor, b: Tensor, bias: Tensor) -> Tensor:
    # The compiler folds the bias into the kernel that follows; eager mode needs it in the GEMM.
    return a @ b + bias if torch.compiler.is_compiling() else torch.addmm(bias, a, b)


def gemm_fastgelu(a: Tensor, b: Tensor) -> Tensor:
    return fast_gelu(a @ b)


def gemm_add_fastgelu(a: Tensor, b: Tensor, bias: Tensor) -> Tensor:
    return fast_gelu(gemm_add(a, b, bias))


def gemm_add_add_fastgelu(a: Tensor, b: Tensor, bias: Tensor, residual: Tensor) -> Tensor:
    return fast_gelu(gemm_add(a, b, bias).add_(residual))


OPS: dict[str, Callable[..., Tensor]] = {
    "gemm": gemm,
    "gemm_fastgelu": gemm_fastgelu,
    "gemm_add_fastgelu": gemm_add_fastgelu,
    "gemm_add_add_fastgelu": gemm_add_add_fastgelu,
}


class Input(TypedDict):
    """A tensor whose `span` elements of memory hold `block`, over and over."""

    type: str
    lengths: list[int]
    strides: list[int]
    span: int
    block: list[float]


def make_sets(spec: Input, sets: int, device: str) -> list[Tensor]:
    """One tensor for each set, without the dimensions along which it is broadcast."""
    block = torch.tensor(spec["block"]).to(device, TYPES[spec["type"]])
    memory = block.repeat(math.ceil(sets * spec["span"] / len(block)))
    kept = [axis for axis, stride in enumerate(spec["strides"]) if stride != 0]
    lengths = [spec["lengths"][axis] for axis in kept]
    strides = [spec["strides"][axis] for axis in kept]
    return [
        memory.as_strided(lengths, strides, number * spec["span"]).clone() for number in range(sets)
    ]


class Peer:
    """Eager or compiled PyTorch, holding one workload at a time."""

    def __init__(self, compiled: bool) -> None:
        self.compiled = compiled
        self.device = "cpu"
        self.function: Callable[..., Tensor] = gemm
        self.sets: list[tuple[Tensor, ...]] = []
        # Each set keeps its output, so that outputs rotate through memory as the others' do.
        self.outputs: dict[int, Tensor] = {}
        self.next_set = 0
        self.graph: torch.cuda.CUDAGraph | None = None

    def start(self, device: str) -> str:
        """Takes the device, and describes this peer."""
        self.device = device
        torch.zeros(1, device=device)
        how = "torch.compile with static shapes" if self.compiled else "eager"
        return f"PyTorch {torch.__version__}, {how}"

    def prepare(self, op: str, inputs: list[Input], sets: int, calls: int) -> None:
        self.graph, self.sets, self.outputs = None, [], {}
        self.sets = list(zip(*(make_sets(spec, sets, self.device) for spec in inputs), strict=True))
        # The compiler's own choice of whether to pad odd sizes may be the slower one.
        odd = any(length % 8 != 0 for tensor in self.sets[0] for length in tensor.shape)
        self.build(op, calls, force_padding=False)
        if self.compiled and self.device == "cuda" and odd:
            unforced = self.time_replays(1)
            self.build(op, calls, force_padding=True)
            if self.time_replays(1) > unforced:
                self.build(op, calls, force_padding=False)

    def build(self, op: str, calls: int, force_padding: bool) -> None:
        self.graph, self.outputs = None, {}
        self.function = OPS[op]
        if self.compiled:
            torch.compiler.reset()  # The compiler takes only a few shapes for one function.
            # There is one small kernel to build: a pool of workers costs more than it saves.
            options = {"compile_threads": 1, "force_shape_pad": force_padding}
            self.function = torch.compile(OPS[op], dynamic=False, fullgraph=True, options=options)
        if self.device == "cuda":
            self.capture(calls)
        else:
            self.outputs[0] = self.function(*self.sets[0])

    def capture(self, calls: int) -> None:
        stream = torch.cuda.Stream()
        torch.cuda.synchronize()
        with torch.cuda.stream(stream):  # Compiling, tuning and loading cannot be captured.
            for _ in range(2):
                self.function(*self.sets[0])
        torch.cuda.synchronize()
        graph = torch.cuda.CUDAGraph()
        self.next_set = 0
        with torch.cuda.graph(graph, stream=stream):
            for _ in range(calls):
                self.call()
        self.graph = graph

    def call(self) -> None:
        self.outputs[self.next_set] = self.function(*self.sets[self.next_set])
        self.next_set = (self.next_set + 1) % len(self.sets)

    def poison_output(self) -> None:
        self.outputs[0].fill_(math.nan)
        self.next_set = 0

    def read_output(self, offsets: list[int]) -> list[float]:
        values = self.outputs[0].flatten()[torch.tensor(offsets, device=self.device)].cpu().double()
        return list(values.nan_to_num(NOT_FINITE, NOT_FINITE, -NOT_FINITE).tolist())

    def time_replays(self, replays: int) -> float:
        """The microseconds that `replays` take, after one that is not timed."""
        if self.graph is None:
            self.call()
            began = time.perf_counter()
            for _ in range(replays):
                self.call()
            return (time.perf_counter() - began) * 1e6
        start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        self.graph.replay()
        start.record()
        for _ in range(replays):
            self.graph.replay()
        stop.record()
        stop.synchronize()
        return float(start.elapsed_time(stop)) * 1e3


def main() -> None:
    peers = {"eager": Peer(compiled=False), "compile": Peer(compiled=True)}
    with socket.socket(fileno=sys.stdin.fileno()) as channel:
        for line in channel.makefile():
            request = json.loads(line)
            try:
                method = getattr(peers[request["mode"]], request["method"])
                reply = {"result": method(**request["arguments"])}
            except Exception as error:  # The benchmark reports it, and goes on to the next row.
                reply = {"error": "".join(traceback.format_exception_only(error)).strip()}
            channel.sendall(json.dumps(reply).encode() + b"\n")


if __name__ == "__main__":
    main()
