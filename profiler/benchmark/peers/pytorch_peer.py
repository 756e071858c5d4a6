"""PyTorch as a peer of ckBenchmark, which starts this script and tells it when to run.

Standard input is a socket. Each line on it is a JSON call to a method of `Helper`, and gets one
line in reply. The device is idle between calls, so this process never disturbs another's turn.

The arguments are the device, and how many of cuDNN's engines its search times, where 0 means all.
"""

import contextlib
import gc
import json
import math
import os
import socket
import sys
import time
import traceback
import warnings
from collections.abc import Callable
from typing import Any

import torch
from pytorch_ops import cudnn_ways_for, ways_for
from pytorch_row import Row, Spec, Tensors
from torch import Tensor

NOT_FINITE = 1e30  # Stands for NaN and infinity, which JSON lacks.

DESCRIPTIONS = {
    "cudnn": "one call of cuDNN with its search on",
    "eager": "eager",
    "compile": "torch.compile with static shapes; - where it has nothing to fuse or pad",
}

Form = Callable[..., Tensors]


def make_sets(spec: Spec, block: str, sets: int, device: str) -> list[Tensor]:
    """Tensors that lie one after another in a repetition of `block`, which is in hexadecimal."""
    values = torch.frombuffer(bytearray.fromhex(block), dtype=spec.dtype).to(device)
    span = 1 + sum((n - 1) * stride for n, stride in zip(spec.lengths, spec.strides, strict=True))
    memory = values.repeat(math.ceil(sets * span / len(values)))
    return [memory.as_strided(spec.lengths, spec.strides, i * span).clone() for i in range(sets)]


class Runner:
    """One way to run one workload."""

    def __init__(self, function: Form, sets: list[Tensors], calls: int) -> None:
        self.function = function
        self.sets = sets
        self.calls = calls
        # Each set keeps its outputs, so that outputs rotate through memory as the others' do.
        self.outputs: dict[int, Tensors] = {}
        self.next_set = 0
        self.graph: torch.cuda.CUDAGraph | None = None

    def capture(self) -> None:
        stream = torch.cuda.Stream()
        torch.cuda.synchronize()
        with torch.cuda.stream(stream):  # Compiling, tuning and loading cannot be captured.
            for _ in range(2):
                self.call()
        torch.cuda.synchronize()
        self.outputs, self.next_set = {}, 0
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, stream=stream):
            for _ in range(self.calls):
                self.call()
        self.graph = graph

    def call(self) -> None:
        results = self.function(*self.sets[self.next_set])
        # A padded product may come back as a view of a larger matrix, which is not yet the result.
        self.outputs[self.next_set] = tuple(each.contiguous() for each in results)
        self.next_set = (self.next_set + 1) % len(self.sets)

    def poison_outputs(self) -> None:
        if not self.outputs:  # Built here, so that a way that fails loses no other.
            if self.sets[0][0].is_cuda:
                self.capture()
            else:
                self.call()
        for output in self.outputs[0]:
            output.fill_(math.nan if output.is_floating_point() else torch.iinfo(output.dtype).min)
        self.next_set = 0

    def read_output(self, number: int, offsets: list[int]) -> list[float]:
        output = self.outputs[0][number].view(-1)
        values = output[torch.tensor(offsets, device=output.device)].cpu().double()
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


class RehearsalOverError(Exception):
    pass


class Compiled:
    """A function under torch.compile, which can be built without running it."""

    def __init__(self, function: Form, pads: bool) -> None:
        # Left to choose whether to pad, the compiler would time both, and might choose the slower.
        self.options = {"compile_threads": 1, "shape_padding": pads, "force_shape_pad": pads}
        self.is_rehearsal = False
        self.form: Form = torch.compile(function, dynamic=False, fullgraph=True, backend=self.build)

    def build(self, graph: torch.fx.GraphModule, examples: list[Tensor]) -> Form:
        kernels: Form = torch._inductor.compile(graph, examples, self.options)

        def run(*inputs: Tensor) -> Tensors:
            if self.is_rehearsal:
                raise RehearsalOverError
            return kernels(*inputs)

        return run

    def rehearse(self, inputs: list[Tensor]) -> None:
        """The first run tunes the kernels, so it is kept for when the device is free."""
        self.is_rehearsal = True
        with contextlib.suppress(Exception):  # A real error comes again in the row's turn.
            self.form(*inputs)
        self.is_rehearsal = False


def compiled_forms(row: Row) -> dict[str, Compiled]:
    """The forms in which the compiler may beat eager mode, by name."""
    forms = {}
    for way in ways_for(row):
        if way.fuses:
            forms[way.name] = Compiled(way.complete(row), pads=False)
        if way.pads:
            forms[f"{way.name}, padded"] = Compiled(way.complete(row), pads=True)
    return forms


class Helper:
    """Holds one row's tensors at a time, which all modes share."""

    def __init__(self, device: str) -> None:
        self.device = device
        self.compiled: dict[str, dict[str, Compiled]] = {}
        self.sets: list[Tensors] = []
        self.runners: dict[str, Runner] = {}
        # The libraries load in their first call, which all helpers can make at once.
        for dtype in (torch.float16, torch.bfloat16) if device == "cuda" else ():
            square = torch.zeros(64, 64, dtype=dtype, device=device)
            images = torch.addmm(square[0], square, square @ square).view(8, 8, 8, 8)
            torch.conv2d(images.to(memory_format=torch.channels_last), images).cpu()

    def describe(self, mode: str) -> str:
        cudnn = f" with cuDNN {torch.backends.cudnn.version()}" if self.device == "cuda" else ""
        return f"PyTorch {torch.__version__}{cudnn}, {DESCRIPTIONS[mode]}"

    def compiled_for(self, row: dict[str, Any]) -> dict[str, Compiled]:
        key = json.dumps(row)
        if key not in self.compiled:
            self.compiled[key] = compiled_forms(Row(row, self.device))
        return self.compiled[key]

    def rehearse(self, rows: list[dict[str, Any]]) -> None:
        for row in rows:
            inputs = [spec.empty(self.device) for spec in Row(row, self.device).inputs]
            for compiled in self.compiled_for(row).values():
                compiled.rehearse(inputs)
        self.unload()
        gc.freeze()  # Or each collection would walk all that the compiler keeps.

    def unload(self) -> None:
        self.sets, self.runners = [], {}
        torch.cuda.empty_cache()

    def load(self, row: dict[str, Any], blocks: list[str], sets: int) -> None:
        inputs = zip(Row(row, self.device).inputs, blocks, strict=True)
        tensors = (make_sets(spec, block, sets, self.device) for spec, block in inputs)
        self.sets = list(zip(*tensors, strict=True))

    def prepare(self, mode: str, row: dict[str, Any], calls: int) -> list[str]:
        """Names the ways to run the loaded row."""
        if mode == "compile":
            forms = {name: each.form for name, each in self.compiled_for(row).items()}
        else:
            parsed = Row(row, self.device)
            ways = (cudnn_ways_for if mode == "cudnn" else ways_for)(parsed)
            forms = {way.name: way.complete(parsed) for way in ways}
        runners = {f"{mode} {name}": Runner(form, self.sets, calls) for name, form in forms.items()}
        self.runners |= runners
        return list(runners)

    def poison_outputs(self, way: str) -> None:
        self.runners[way].poison_outputs()

    def read_output(self, way: str, number: int, offsets: list[int]) -> list[float]:
        return self.runners[way].read_output(number, offsets)

    def time_replays(self, way: str, replays: int) -> float:
        return self.runners[way].time_replays(replays)


def main() -> None:
    torch.set_float32_matmul_precision("highest")  # No TF32.
    warnings.filterwarnings("ignore", "TensorFloat32")
    torch.backends.cudnn.allow_tf32 = False
    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.benchmark_limit = int(sys.argv[2])
    # All rows go through one function, and by default the compiler takes only a few shapes for it.
    torch._dynamo.config.recompile_limit = sys.maxsize
    torch._dynamo.config.accumulated_recompile_limit = sys.maxsize
    helper = Helper(sys.argv[1])
    with socket.socket(fileno=sys.stdin.fileno()) as channel:
        for line in channel.makefile():
            request = json.loads(line)
            try:
                reply = {"result": getattr(helper, request["method"])(**request["arguments"])}
            except Exception as error:  # The benchmark reports it, and goes on to the next row.
                reply = {"error": "".join(traceback.format_exception_only(error)).strip()}
            channel.sendall(json.dumps(reply).encode() + b"\n")
    # An orderly end takes a second, and the benchmark waits for each helper in turn.
    os._exit(0)


if __name__ == "__main__":
    main()
