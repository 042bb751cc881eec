#!/usr/bin/env python3
"""Sets clbench's times against the machine's ceilings, in a Markdown table and an SVG chart."""

import argparse
import json
import math
import subprocess
from dataclasses import dataclass
from html import escape
from pathlib import Path

COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#666666")
LEFT, WIDTH, TOP, ROW = 120, 600, 56, 20
SHARES = (0.001, 0.01, 0.1, 1)


@dataclass(frozen=True)
class Kernel:
    name: str
    times: dict[str, float | str]  # Milliseconds or a failure, by platform. The subject is first.
    ceiling: float
    bound: str

    def share(self, platform: str) -> float | None:
        time = self.times[platform]
        return self.ceiling / time if isinstance(time, float) else None


def measure(options: argparse.Namespace) -> tuple[list[Kernel], float]:
    """Returns the kernels, and the machine's operations a second."""
    times = json.loads(options.times.read_text())
    listing = subprocess.check_output([options.clbench, "--demands"], text=True)
    demands = [words for words in map(str.split, listing.splitlines()) if words[0] in times]
    rates = subprocess.check_output([options.ceilings, *(size for _, _, size in demands)])
    peak, *bandwidths = map(float, rates.split())
    kernels = []
    for (name, operations, size), bandwidth in zip(demands, bandwidths, strict=True):
        seconds, bound = max(
            (float(operations) / peak, "arithmetic"), (float(size) / bandwidth, "memory")
        )
        kernels.append(Kernel(name, times[name], seconds * 1e3, bound))
    return kernels, peak


def table(kernels: list[Kernel]) -> str:
    subject, *peers = platforms = list(kernels[0].times)
    titles = [f"{name}, ms" for name in platforms] + [f"Over {name}" for name in peers]
    rows = [["Kernel", *titles, "Ceiling, ms", "Share of it", "Set by"]]
    rows.append(["---", *["--:"] * (len(titles) + 2), "---"])
    for kernel in kernels:
        own = kernel.share(subject)
        times = [f"{t:.3g}" if isinstance(t, float) else t for t in kernel.times.values()]
        ratios = [f"{own / it:.2f}" if own and it else "" for it in map(kernel.share, peers)]
        limit = [f"{kernel.ceiling:.2g}", f"{own:.{int(own < 0.01)}%}" if own else "", kernel.bound]
        rows.append([f"`{kernel.name}`", *times, *ratios, *limit])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def across(share: float) -> float:
    return LEFT + WIDTH * (1 - math.log(max(share, SHARES[0])) / math.log(SHARES[0]))


def text(x: float, y: float, words: str, anchor: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def line(x1: float, y1: float, x2: float, y2: float, colour: str) -> str:
    return f'<path d="M{x1:.0f} {y1:.0f}L{x2:.0f} {y2:.0f}" stroke="{colour}"/>'


def dot(x: float, y: float, colour: str) -> str:
    return f'<circle cx="{x:.0f}" cy="{y:.0f}" r="5" fill="{colour}" fill-opacity="0.85"/>'


def chart(kernels: list[Kernel]) -> str:
    colours = dict(zip(kernels[0].times, COLOURS, strict=False))
    bottom = TOP + ROW * len(kernels)
    parts = [text(LEFT, 20, "Speed as a share of the machine's ceiling", "start")]
    for place, (platform, colour) in enumerate(colours.items()):
        x = LEFT + 5 + 90 * place
        parts += [dot(x, 38, colour), text(x + 10, 42, platform, "start")]
    for share in SHARES:
        parts.append(line(across(share), TOP, across(share), bottom, "#999"))
        parts.append(text(across(share), bottom + 16, f"{100 * share:g}%", "middle"))
    for place, kernel in enumerate(kernels):
        y = TOP + ROW * (place + 0.5)
        parts.append(text(LEFT - 10, y + 4, kernel.name, "end"))
        parts.append(line(LEFT, y, LEFT + WIDTH, y, "#e4e4e4"))
        for platform, colour in reversed(colours.items()):
            if reached := kernel.share(platform):
                parts.append(dot(across(reached), y, colour))
    size = f'width="{LEFT + WIDTH + 50}" height="{bottom + 26}"'
    start = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    )
    return "\n".join([start, f'<rect {size} fill="white"/>', *parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("times", type=Path, help="what clbench's compare wrote for --save")
    parser.add_argument("clbench", type=Path)
    parser.add_argument("ceilings", type=Path, help="the program of ceilings.cpp")
    parser.add_argument("chart", type=Path, help="where to draw it")
    options = parser.parse_args()
    kernels, peak = measure(options)
    options.chart.write_text(chart(kernels))
    print(table(kernels))
    print(f"\nThe peak is {peak / 1e9:.0f} GFLOP/s. The chart is in {options.chart}.")


if __name__ == "__main__":
    main()
