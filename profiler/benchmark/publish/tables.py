"""The Markdown tables of docs/performance.md."""

from collections.abc import Callable, Iterable
from statistics import geometric_mean

from results import HEADLINE, OVER_EAGER, OVER_PEER, Row, by_family, grouped, ratios

NOISE = 0.03
CLOSE = 0.9
PEERS = {
    "cublaslt": "cuBLASLt",
    "cudnn": "cuDNN",
    "onednn": "oneDNN",
    "onednn_reorder": "oneDNN, reordering",
    "compile": "torch.compile",
    "eager": "PyTorch eager",
}
# No peer has a kernel for these rows' types, which flatters us.
CONVERTED = "converted"
TIMES = "\N{MULTIPLICATION SIGN}"


def table(title: str, texts: list[str], numbers: list[str], lines: Iterable[list[str]]) -> str:
    """The columns `texts` come first. A table with no lines is left out."""
    body = ["| " + " | ".join(cells) + " |" for cells in lines]
    head = [
        "| " + " | ".join(texts + numbers) + " |",
        "|" + "---|" * len(texts) + "--:|" * len(numbers),
    ]
    return "\n".join([f"### {title}", "", *head, *body, "", ""]) if body else ""


def time(microseconds: float | None) -> str:
    return "" if microseconds is None else f"{microseconds:.{0 if microseconds >= 99.95 else 1}f}"


def ratio(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}"


def timing(cell: Row) -> str:
    return "FAILED" if cell["failed"] else time(cell["us"])


def problem(row: Row) -> list[str]:
    sizes, _, rest = row["shape"].partition(" ")
    return [f"`{row['op']}`", f"{sizes.replace('x', f' {TIMES} ')} {rest}".strip()]


def means(title: str, groups: dict[str, list[Row]]) -> str:
    def line(name: str, rows: list[Row]) -> list[str]:
        peer, eager = ratios(rows, OVER_PEER), ratios(rows, OVER_EAGER)
        return [
            name,
            str(len(rows)) if len(peer) == len(rows) else f"{len(peer)} of {len(rows)}",
            ratio(geometric_mean(peer) if peer else None),
            f"{sum(each >= CLOSE for each in peer) / len(peer):.0%}" if peer else "",
            ratio(min(peer, default=None)),
            ratio(geometric_mean(eager) if eager else None),
        ]

    numbers = ["Rows", "Over the best peer", f"At {CLOSE} or more", "Lowest", "Over PyTorch eager"]
    return table(title, ["Geometric mean"], numbers, (line(*group) for group in groups.items()))


def times(title: str, rows: list[Row]) -> str:
    def by_peer(row: Row) -> dict[str, str]:
        return {cell["name"]: timing(cell) for cell in row["peers"]}

    peers = [name for name in PEERS if any(by_peer(row).get(name) for row in rows)]
    lines = [
        [
            row["class"] if title == HEADLINE else problem(row)[0],
            problem(row)[1],
            *(timing(row[ours]) for ours in ("instance_0", "best_instance")),
            *(by_peer(row).get(name, "") for name in peers),
            *(ratio(row[key]) for key in (OVER_PEER, "target")),
        ]
        for row in rows
    ]
    numbers = ["Instance 0", "Best instance", *(PEERS[name] for name in peers), "Speed-up", "Goal"]
    return table(title, ["Class" if title == HEADLINE else "Op", "Shape"], numbers, lines)


def losers(title: str, rows: list[Row]) -> str:
    def line(row: Row) -> list[str]:
        peer = min((cell for cell in row["peers"] if cell["us"]), key=lambda cell: cell["us"])
        cells = timing(row["instance_0"]), timing(peer), ratio(row[OVER_PEER])
        return [*problem(row), PEERS[peer["name"]], *cells]

    behind = [row for row in rows if (row[OVER_PEER] or 1) < 1 - NOISE]
    lines = map(line, sorted(behind, key=lambda row: row[OVER_PEER]))
    return table(title, ["Op", "Shape", "Best peer"], ["Instance 0", "Peer", "Speed-up"], lines)


def list_tables(rows: list[Row]) -> str:
    families = by_family(rows)
    return "".join(
        [
            means("The workload list", families | {"**All**": rows}),
            *(times(*family) for family in families.items()),
        ]
    )


def draw_tables(rows: list[Row]) -> str:
    classes = grouped(rows, lambda row: f"`{row['class']}`")
    native = [row for row in rows if row["class"] != CONVERTED]
    totals = {f"All but `{CONVERTED}`": native, "**All**": rows}
    return means("A random draw", dict(sorted(classes.items())) | totals) + losers(
        "Drawn rows that are behind", rows
    )


def cliff_tables(rows: list[Row]) -> str:
    def steepness(neighbour: Row) -> float:
        return float(neighbour["us"] / neighbour["friendly_us"])

    def line(row: Row) -> list[str]:
        timed = [each for each in row["neighbours"] if not each["fault"]]
        cliffs = [
            f"{each['change'].replace(' x ', f' {TIMES} ')}: {steepness(each):.1f}"
            for each in sorted(timed, key=lambda each: each["limit"] / steepness(each))
            if steepness(each) > each["limit"]
        ]
        faults = [f"{each['change']}: FAILED" for each in row["neighbours"] if each["fault"]]
        within = f"{len(timed) - len(cliffs)} of {len(row['neighbours'])}"
        friendly = time(timed[0]["friendly_us"] if timed else None)
        return [*problem(row), "; ".join(faults + cliffs), friendly, within]

    texts = ["Op", "Friendly shape", "Cliffs, in multiples of its time"]
    return table("Cliffs", texts, ["Time", "Neighbours within the limit"], map(line, rows))


def host_table(rows: list[Row]) -> str:
    columns = {
        "run_us": "`Run`",
        "run_new_sizes_us": "`Run`, new sizes",
        "check_us": "Make and check",
        "check_new_sizes_us": "The same, new sizes",
        "first_call_ms": "First call, ms",
    }
    lines = ([row["op"], *(time(row.get(key)) for key in columns)] for row in rows)
    return table("The host's cost", ["Op"], list(columns.values()), lines)


def other_lists(parts: dict[str, Row]) -> str:
    groups = {}
    if "resnet" in parts:
        groups = grouped(parts["resnet"]["rows"], lambda row: f"ResNet-50, `{row['class']}`")
    groups |= {f"`workloads_{x}.tsv`": parts[x]["rows"] for x in ("models", "family") if x in parts}
    rows = [row for group in groups.values() for row in group]
    return means("Other lists", groups) + losers("Their rows that are behind", rows)


def choice_table(parts: dict[str, Row]) -> str:
    lines = [
        [
            label,
            f"{x['geometric_mean']:.3f}",
            f"{x['share_within_25_percent']:.1%}",
            ratio(x["worst"]),
        ]
        for name, label in (("choice", "With no tuning file"), ("tuned", "With a tuning file"))
        if name in parts and (x := parts[name]["instance_0_time_over_best"]["overall"])["rows"]
    ]
    return table(
        "Instance 0 against the best instance",
        ["Instance 0's time over the best instance's"],
        ["Geometric mean", "Within 25%", "Worst"],
        lines,
    )


def all_tables(parts: dict[str, Row]) -> str:
    peers = {name: text for part in parts.values() for name, text in part.get("peers", {}).items()}
    facts = [f"- {text.partition(';')[0]}" for text in peers.values()]
    if host := parts.get("host"):
        total = host["load_ms"] + host["rows"][0]["first_call_ms"]
        facts.append(
            f"- Loading a client and its first call take {total:.0f} ms beyond the context"
        )
    makers: dict[str, Callable[[list[Row]], str]] = {
        "list": list_tables,
        "draw": draw_tables,
        "cliffs": cliff_tables,
        "host": host_table,
    }
    device = next(iter(parts.values()))["device"]
    return "".join(
        [
            "\n".join([f"## {device}", "", "- Times are in µs", *facts, "", ""]),
            *(make(parts[name].get("rows", [])) for name, make in makers.items() if name in parts),
            other_lists(parts),
            choice_table(parts),
        ]
    ).removesuffix("\n")
