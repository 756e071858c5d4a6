"""The JSON files that script/benchmark leaves in a folder."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

Row = dict[str, Any]

PARTS = ("host", "cliffs", "list", "draw", "resnet", "models", "family", "choice", "tuned")
OVER_PEER = "instance_0_over_best_peer"
OVER_EAGER = "instance_0_over_eager"

HEADLINE = "GEMM + bias + residual + FastGELU"
OTHER_GEMMS = "The rest of the GEMM family"
CONVOLUTION = "Convolution"
MEMORY = "Ops that are bound by memory"


def read_parts(folder: Path) -> dict[str, Row]:
    parts = {}
    for name in PARTS:
        path = folder / f"{name}.json"
        if path.exists():
            try:
                parts[name] = json.loads(path.read_text(encoding="utf-8"))
            except ValueError as error:
                raise ValueError(f"{path} is not JSON: {error}") from error
    if not parts:
        raise ValueError(f"{folder} holds no results, such as list.json")
    devices = {part["device"] for part in parts.values()}
    if len(devices) > 1:
        raise ValueError(f"the results are from several devices: {', '.join(sorted(devices))}")
    return parts


def ratios(rows: list[Row], key: str) -> list[float]:
    """Of those rows that have one."""
    return [row[key] for row in rows if row[key] is not None]


def grouped(rows: list[Row], name_of: Callable[[Row], str]) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(name_of(row), []).append(row)
    return groups


def by_family(rows: list[Row]) -> dict[str, list[Row]]:
    def family_of(row: Row) -> str:
        if row["op"] == "gemm_add_add_fastgelu":
            return HEADLINE
        if "gemm" in row["op"] or "contraction" in row["op"]:
            return OTHER_GEMMS
        return CONVOLUTION if "conv" in row["op"] else MEMORY

    groups = grouped(rows, family_of)
    return {x: groups[x] for x in (HEADLINE, OTHER_GEMMS, CONVOLUTION, MEMORY) if x in groups}
