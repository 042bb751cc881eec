#!/usr/bin/env python3
"""Runs the programs that the Makefile has built, and prints Weft's figures beside NVIDIA's.

The OpenCL forms need OCL_ICD_VENDORS to name Weft, as `weft run` does. The exit status is 1 if one
of Weft's programs fails or gets a wrong result.
"""

import argparse
import math
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

CASES = Path(__file__).resolve().parents[1] / "clbench" / "cases"
SECONDS_FOR_A_PROGRAM = 45

Figures = dict[str, float]


@dataclass
class Stack:
    """The builds by one compiler. A wrong result has the figure NaN."""

    folder: Path
    flags: list[str]
    complaints: list[str] = field(default_factory=list)

    def measure(self, name: str, *arguments: str) -> Figures:
        command = [str(self.folder / name), *arguments, *self.flags]
        try:
            done = subprocess.run(
                command, capture_output=True, timeout=SECONDS_FOR_A_PROGRAM, check=False
            )
            output = done.stdout
            if done.returncode != 0:
                said = done.stderr.decode(errors="replace").strip()[:300]
                self.complaints.append(f"{name} ended with status {done.returncode}: {said}")
        except subprocess.TimeoutExpired as expired:
            output = expired.stdout or b""
            self.complaints.append(f"{name} took over {SECONDS_FOR_A_PROGRAM} s")
        except FileNotFoundError:
            output = b""
            self.complaints.append(f"{name} has not been built")
        rows = [line.split("\t") for line in output.decode().splitlines() if "\t" in line]
        self.complaints += [f"{row} is wrong in {name}" for row, text in rows if text == "WRONG"]
        return {row: math.nan if text == "WRONG" else float(text) for row, text in rows}


def ratios(ours: Figures, theirs: Figures) -> Figures:
    return {row: ours[row] / theirs[row] for row in ours if row in theirs}


def print_table(title: str, columns: list[tuple[str, Figures]]) -> None:
    def cell(figure: float | None) -> str:
        return "-" if figure is None else "WRONG" if math.isnan(figure) else f"{figure:.3f}"

    columns = [(heading, figures) for heading, figures in columns if figures]
    print(f"{title:<18}" + "".join(f"{heading:>11}" for heading, _ in columns))
    for row in dict.fromkeys(row for _, figures in columns for row in figures):
        print(f"{row:<18}" + "".join(f"{cell(figures.get(row)):>11}" for _, figures in columns))
    print(flush=True)


def compare(weft: Stack, nvidia: Stack | None) -> None:
    def on_both(name: str) -> tuple[Figures, Figures]:
        return weft.measure(name), nvidia.measure(name) if nvidia else {}

    cuda, nvcc = on_both("kernels")
    opencl = weft.measure("opencl_kernels", str(CASES))
    columns = [("nvcc", nvcc), ("CUDA", cuda), ("/ nvcc", ratios(cuda, nvcc))]
    print_table("kernel, ms", [*columns, ("OpenCL", opencl), ("/ nvcc", ratios(opencl, nvcc))])

    ours, theirs = on_both("bandwidth")
    copy = theirs.get("copy") or ours.get("copy")
    share = ratios(ours, {"triad": copy} if copy else {})
    columns = [("NVIDIA", theirs), ("Weft", ours), ("/ NVIDIA", ratios(ours, theirs))]
    print_table("bandwidth, GB/s", [*columns, ("/ copy", share)])

    ours, theirs = on_both("launch")
    driver = {row: theirs.pop(f"driver {row}") for row in list(theirs) if f"driver {row}" in theirs}
    columns = [("driver", driver), ("cudart", theirs), ("Weft", ours)]
    columns += [("/ driver", ratios(ours, driver)), ("/ cudart", ratios(ours, theirs))]
    print_table("launch, us", columns)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("built", type=Path, help="the Makefile's OUT")
    parser.add_argument("--cpu", action="store_true", help="run only Weft, on small problems")
    options = parser.parse_args()
    weft = Stack(options.built / "weft", ["--small"] if options.cpu else [])
    nvidia = Stack(options.built / "nvidia", [])
    compare(weft, None if options.cpu else nvidia)
    for stack in (weft, nvidia):
        for complaint in stack.complaints:
            print(f"{stack.folder.name}: {complaint}")
    return 1 if weft.complaints else 0


if __name__ == "__main__":
    sys.exit(main())
