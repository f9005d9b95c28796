"""Draws the main rows of a table from `fvf-bench`.

    python3 crates/fvf-bench/plot.py TABLE PICTURE

It needs Matplotlib, and rows at two vertex counts.
"""

import sys
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure

WORK = [
    "decode",
    "encode",
    "repack",
    "transform",
    "lit",
    "skin",
    "shader",
    "bicubic, 15 segments",
    "N-patch, 8 segments",
]
BARS = [("memcpy", "#c3c8cf"), ("fvf", "#1769c2"), ("llvmpipe", "#e0a458")]


class Row(NamedTuple):
    vertices: int
    nanoseconds: dict[str, float]


def read_rows(table: str) -> dict[str, list[Row]]:
    rows: dict[str, list[Row]] = {name: [] for name in WORK}
    for line in table.splitlines():
        match [cell.strip() for cell in line.strip("|").split("|")]:
            case [name, vertices, ours, memcpy, _, peer, _] if name in rows:
                times = {"fvf": ours, "memcpy": memcpy, "llvmpipe": peer.split()[-1]}
                rows[name].append(Row(int(vertices), {k: float(v) for k, v in times.items()}))
    return rows


def main(table: str, picture: str) -> None:
    rows = read_rows(Path(table).read_text())
    figure = Figure(figsize=(9, 4.8), layout="constrained")
    for size, axes in enumerate(figure.subplots(1, 2, sharex=True, sharey=True)):
        for place, (who, colour) in enumerate(BARS):
            heights = [index + 0.28 * (place - 1) for index in range(len(WORK))]
            times = [rows[name][size].nanoseconds[who] for name in WORK]
            bars = axes.barh(heights, times, 0.26, color=colour, label=who)
            axes.bar_label(bars, fmt="%.1f", padding=2, fontsize=7)
        axes.set_title(f"{rows[WORK[0]][size].vertices:,} vertices")
        axes.set_xlabel("nanoseconds a vertex, on one thread")
        axes.set_yticks(range(len(WORK)), [name.split(",")[0] for name in WORK])
        axes.set_ylim(len(WORK) - 0.5, -0.5)
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=len(BARS))
    figure.savefig(picture, dpi=110)


if __name__ == "__main__":
    main(*sys.argv[1:])
