"""The README's chart: a dot for each problem's speed-up, and a mark at each group's mean."""

import math
from dataclasses import dataclass
from html import escape
from statistics import geometric_mean

from results import HEADLINE, OVER_EAGER, OVER_PEER, Row, by_family, grouped, ratios
from tables import PEERS, TIMES

WIDTH = 880
MARGIN = 20
TOP = 92
LINE = 32
PANEL_WIDTH = 236
# It has a background of its own, since a page's theme need not be the reader's system's.
STYLE = """
text { font: 13px system-ui, -apple-system, 'Segoe UI', Helvetica, Arial, sans-serif }
.title { font-size: 16px } .title, .strong { font-weight: 600 } .note { font-size: 12px }
.card { fill: #fff; stroke: #d1d9e0 } text, .mean { fill: #1f2328 } .note { fill: #59636e }
.grid { stroke: #e4e8ec } .level { stroke: #59636e }
.ahead { fill: #0969da } .behind { fill: #d4570b } .ahead, .behind { fill-opacity: .6 }
@media (prefers-color-scheme: dark) {
  .card { fill: #0d1117; stroke: #3d444d } text, .mean { fill: #f0f6fc } .note { fill: #9198a1 }
  .grid { stroke: #262c36 } .level { stroke: #9198a1 }
  .ahead { fill: #58a6ff } .behind { fill: #ffa657 }
}
"""


@dataclass
class Group:
    label: str
    rows: list[Row]
    is_total: bool = False


@dataclass
class Panel:
    """Its axis is logarithmic, and holds every value."""

    key: str
    heading: str
    left: float
    least_power: int = -1
    most_power: int = 2

    def fit(self, groups: list[Group]) -> None:
        powers = [math.log2(x) for group in groups for x in ratios(group.rows, self.key)]
        self.least_power = math.floor(min([self.least_power, *powers]))
        self.most_power = math.ceil(max([self.most_power, *powers]))

    def place(self, value: float) -> float:
        share = (math.log2(value) - self.least_power) / (self.most_power - self.least_power)
        return self.left + share * PANEL_WIDTH


def text(x: float, y: float, words: str, style: str = "", anchor: str = "start") -> str:
    place = f'x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}"'
    return f'<text {place} class="{style}">{escape(words)}</text>'


def rule(x1: float, y1: float, x2: float, y2: float, style: str) -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" class="{style}"/>'


def groups_of(parts: dict[str, Row]) -> list[Group]:
    groups = []
    if "list" in parts:
        rows = parts["list"]["rows"]
        families = by_family(rows)
        fused = grouped(families.pop(HEADLINE, []), lambda row: f"Fused GEMM, {row['class']}")
        groups = [Group(*each) for each in (fused | families).items()]
        groups.append(Group(f"All {len(rows)} listed problems", rows, is_total=True))
    if "draw" in parts:
        rows = parts["draw"]["rows"]
        groups.append(Group(f"{len(rows)} random problems", rows, is_total=True))
    return groups


def axis(panel: Panel, bottom: float) -> list[str]:
    shapes = [text(panel.left, TOP - 14, panel.heading, "strong")]
    step = math.ceil((panel.most_power - panel.least_power) / 6)
    for power in range(panel.least_power, panel.most_power + 1):
        x = panel.place(2.0**power)
        shapes.append(rule(x, TOP, x, bottom, "level" if power == 0 else "grid"))
        if power % step == 0:
            shapes.append(text(x, bottom + 16, f"{2.0**power:g}{TIMES}", "note", "middle"))
    return shapes


def dots(panel: Panel, group: Group, y: float) -> list[str]:
    values = sorted(ratios(group.rows, panel.key))
    if not values:
        return []
    # Neighbours take different heights, so that fewer of them hide each other.
    heights = (0, -4, 4, -8, 8) if len(values) > 8 else (0, -3, 3)
    mean = geometric_mean(values)
    return [
        *(
            f'<circle cx="{panel.place(value):.1f}" cy="{y + heights[i % len(heights)]:.0f}" r="3" '
            f'class="{"ahead" if value >= 1 else "behind"}"/>'
            for i, value in enumerate(values)
        ),
        f'<path d="M{panel.place(mean) - 1.5:.1f} {y - 12:.0f}h3v24h-3z" class="mean"/>',
        text(
            panel.left + PANEL_WIDTH + 54,
            y + 4,
            f"{mean:.2f}{TIMES}",
            "strong" * group.is_total,
            "end",
        ),
    ]


def chart(parts: dict[str, Row]) -> str | None:
    """None if there are no results against peers."""
    groups = groups_of(parts)
    if not groups:
        return None
    title = f"Speed-up of instance 0 on {next(iter(parts.values()))['device']}"
    bottom = TOP + LINE * len(groups)
    height = bottom + 32
    panels = [
        Panel(OVER_PEER, "Over the fastest peer", 246),
        Panel(OVER_EAGER, "Over PyTorch eager", 570),
    ]
    used = {name for part in ("list", "draw") for name in parts.get(part, {}).get("peers", {})}
    peers = ", ".join(words for name, words in PEERS.items() if name in used)
    legend = f"A dot is a problem, and a bar the geometric mean. The peers are {peers}."
    shapes = [
        f'<rect x=".5" y=".5" width="{WIDTH - 1}" height="{height - 1}" rx="6" class="card"/>',
        text(MARGIN, 30, title, "title"),
        text(MARGIN, 50, legend, "note"),
    ]
    for panel in panels:
        panel.fit(groups)
        shapes += axis(panel, bottom)
    for number, group in enumerate(groups):
        y = TOP + LINE * (number + 0.5)
        if group.is_total:
            shapes.append(rule(MARGIN, y - LINE / 2, WIDTH - MARGIN, y - LINE / 2, "grid"))
        shapes.append(text(MARGIN, y + 4, group.label, "strong" * group.is_total))
        for panel in panels:
            shapes += dots(panel, group, y)
    size = f'width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} role="img">'
    return "\n".join(
        [head, f"<title>{escape(title)}</title>", f"<style>{STYLE}</style>", *shapes, "</svg>\n"]
    )
