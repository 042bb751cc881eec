#!/usr/bin/env python3
"""Compares the registers and spills of Weft's PTX with those of nvcc's. It needs no GPU.

Both go through NVIDIA's ptxas. It fails if a kernel takes over 1.25 times nvcc's registers, or
spills where nvcc's does not.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
MOST_RATIO = 1.25


class Usage(NamedTuple):
    registers: int
    spilt_bytes: int


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{command[0]} failed:\n{done.stderr}")
    return done


def usage_of(compiler: Path, ptxas: Path, source: Path, architecture: str) -> dict[str, Usage]:
    with tempfile.TemporaryDirectory() as folder:
        ptx = Path(folder) / "kernels.ptx"
        run(compiler, "-x", "cu", f"-arch={architecture}", "-ptx", source, "-o", ptx)
        log = run(ptxas, "-v", f"-arch={architecture}", ptx, "-o", ptx.with_suffix(".cubin")).stderr
    entries = re.findall(
        r"Compiling entry function '(\w+)'.*?(\d+) bytes spill stores.*?Used (\d+) registers",
        log,
        re.DOTALL,
    )
    return {name: Usage(int(registers), int(spilt)) for name, spilt, registers in entries}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", nargs="?", type=Path, default=ROOT / "bench/cuda/kernels.cuh")
    parser.add_argument("--weft", type=Path, default=ROOT / "build/release", help="Weft's prefix")
    parser.add_argument("--toolkit", type=Path, default=Path("/usr/local/cuda"), help="NVIDIA's")
    parser.add_argument("--arch", nargs="+", default=["sm_75", "sm_90"])
    options = parser.parse_args()
    nvcc, ptxas = (options.toolkit / "bin" / name for name in ("nvcc", "ptxas"))
    weftcc = options.weft / "bin/weftcc"
    for program in (nvcc, ptxas, weftcc):
        if not shutil.which(program):
            parser.error(f"there is no {program}. See --toolkit and --weft")

    misses = 0
    print("| Kernel | Target | Registers: Weft | nvcc | Ratio | Spilt bytes: Weft | nvcc |")
    print("|---|---|---|---|---|---|---|")
    for architecture in options.arch:
        ours = usage_of(weftcc, ptxas, options.source, architecture)
        theirs = usage_of(nvcc, ptxas, options.source, architecture)
        if not ours or ours.keys() != theirs.keys():
            sys.exit(f"expected the same kernels, but found {sorted(ours)} and {sorted(theirs)}")
        for symbol in sorted(ours):
            our, their = ours[symbol], theirs[symbol]
            ratio = our.registers / their.registers
            misses += ratio > MOST_RATIO or (our.spilt_bytes > 0 and their.spilt_bytes == 0)
            name = run(options.weft / "bin/weft", "demangle", symbol).stdout.split("(")[0].strip()
            print(
                f"| {name} | {architecture} | {our.registers} | {their.registers} | {ratio:.2f} "
                f"| {our.spilt_bytes} | {their.spilt_bytes} |"
            )
    if misses:
        print(f"{misses} of these miss the aim", file=sys.stderr)
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
