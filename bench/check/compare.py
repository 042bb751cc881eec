#!/usr/bin/env python3
"""Measures what `weft check` costs on clbench's kernels, and compares it with Oclgrind.

Oclgrind interprets, so it is compared on the first part of each launch, which both sides run.
"""

import argparse
import os
import statistics
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    milliseconds: float
    resident_kib: int


def measure(command: Command) -> Cost:
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{output}")
    row = next(line for line in output.splitlines() if "\tkernel\t" in line)
    return Cost(float(row.split("\t")[3]), usage.ru_maxrss)


def print_table(headings: Sequence[str], rows: dict[str, list[float]]) -> None:
    means = [statistics.geometric_mean(column) for column in zip(*rows.values(), strict=True)]
    print(f"{'':16}" + "".join(f"{heading:>18}" for heading in headings))
    for name, row in {**rows, "geometric mean": means}.items():
        print(f"{name:16}" + "".join(f"{ratio:17.1f}x" for ratio in row))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="where Weft is built or installed")
    parser.add_argument("clbench", type=Path, help="the clbench binary")
    parser.add_argument("--one-in", default="256", help="the part that Oclgrind is compared on")
    options = parser.parse_args()

    weft = options.prefix / "bin/weft"
    plain: Command = [weft, "run", "--device", "cpu"]
    memory: Command = [weft, "check", "--skip", "races,order"]
    everything: Command = [weft, "check"]
    oclgrind = ["oclgrind", "--global-mem-size", str(4 << 30)]
    listing = subprocess.check_output([options.clbench, "--list"], text=True).splitlines()
    cases = [line.split("\t")[0] for line in listing if line.endswith("\tkernel")]

    # With a cold cache, the compiler's memory would count.
    for tool in (plain, [*memory, "--exit-status", "0"]):
        measure([*tool, options.clbench, "--one-in", options.one_in, *cases])

    costs = {}
    for case in cases:
        base, *checked = (
            measure([*tool, options.clbench, case]) for tool in (plain, memory, everything)
        )
        costs[case] = [each.milliseconds / base.milliseconds for each in checked]
        costs[case] += [each.resident_kib / base.resident_kib for each in checked]
    print("Times a normal run:")
    print_table(["time, no races", "time, all checks", "memory, no races", "memory, all"], costs)

    leads = {}
    for case in cases:
        part = [options.clbench, "--one-in", options.one_in, case]
        # What the groups that are left out would have written is read all the same.
        leads[case] = [
            measure([*oclgrind, *theirs, *part]).milliseconds
            / measure([*ours, "--exit-status", "0", *part]).milliseconds
            for ours, theirs in ((memory, []), (everything, ["--data-races"]))
        ]
    print(f"\nSpeed-up over Oclgrind, on one group in {options.one_in}:")
    print_table(["no races", "all checks"], leads)


if __name__ == "__main__":
    main()
