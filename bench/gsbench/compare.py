#!/usr/bin/env python3
"""Runs gsbench at order 7 on two ranks with Weft, PETSc's PetscSF and gslib, in alternating runs.

Times are medians of the rounds, and a speed-up is the median of the rounds' own. Exits 1 if one
over gslib misses its aim.
"""

import argparse
import csv
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

HERE = Path(__file__).resolve().parent
ELEMENTS = (8, 64, 512, 4096)
AIMS = {"natural": 2.5, "shuffled": 2.0, "rotated": 2.0}
SET_UP_AIM = 3.0
LEAST_ELEMENTS_FOR_SET_UP_AIM = 512
Figures = dict[tuple[str, int], float]  # By what is measured, and by the number of elements.


def flags_of(package: str, *options: str, path: Path | None = None) -> list[str]:
    environment = os.environ | ({"PKG_CONFIG_PATH": str(path)} if path else {})
    return shlex.split(
        subprocess.check_output(["pkg-config", *options, package], text=True, env=environment)
    )


def build(weft: Path, gslib: Path | None, folder: Path) -> dict[str, Path]:
    header = flags_of("weft-gslib", "--cflags", path=weft / "lib/pkgconfig")
    words = {"Weft": header + flags_of("weft-gslib", "--libs", path=weft / "lib/pkgconfig")}
    if gslib:
        words["gslib"] = [f"-isystem{gslib}/include", f"-L{gslib}/lib", "-lgs"]
    else:
        print("gslib is left out. To compare with a copy: make bench GSLIB=PREFIX")
    if subprocess.run(["pkg-config", "--exists", "PETSc"], check=False).returncode == 0:
        words["PetscSF"] = [
            str(HERE / "petsc.c"),
            *header,
            *flags_of("PETSc", "--cflags", "--libs"),
        ]
    else:
        print("PetscSF is left out, as pkg-config knows no PETSc.")
    for name, flags in words.items():
        command = ["mpicc", "-O2", str(HERE / "gsbench.c"), *flags, "-lm", "-o", str(folder / name)]
        subprocess.run(command, check=True)
    return {name: folder / name for name in words}


def measure(program: Path, elements: int) -> Figures:
    launch = ["mpirun", "--allow-run-as-root", "-n", "2", "--bind-to", "core"]
    peaks = program.with_suffix(".peaks")
    peaks.unlink(missing_ok=True)
    timed = ["/usr/bin/time", "--format=%M", "--append", f"--output={peaks}", str(program)]
    options = ["--order", "7", "--elements", str(elements), "--layout", ",".join(AIMS)]
    run = subprocess.run(launch + timed + options, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        sys.exit(f"gsbench failed with {program.name}:\n{run.stdout}{run.stderr}")
    figures = {("peak MB", elements): max(map(int, peaks.read_text().split())) / 1000}
    for row in csv.DictReader(run.stdout.splitlines(), delimiter="\t"):
        figures[f"{row['layout']}, us", elements] = float(row["median_us"])
        figures[f"{row['layout']} set-up, ms", elements] = float(row["setup_ms"])
    return figures


def aim_for(what: str, elements: int) -> float:
    if what.endswith("us"):
        return AIMS[what.partition(",")[0]]
    if elements < LEAST_ELEMENTS_FOR_SET_UP_AIM:
        return 0
    return SET_UP_AIM if "set-up" in what else 1


def report(results: dict[str, dict[tuple[str, int], list[float]]]) -> bool:
    ours = results.pop("Weft")
    print(f"{'':<22}{'elements':>9}{'Weft':>10}", *(f"{name:>10} {'ratio':>6}" for name in results))
    is_met = True
    for key in sorted(ours, key=lambda key: (key[0].endswith("MB"), "set-up" in key[0], key)):
        cells = []
        verdict = ""
        for name, theirs in results.items():
            ratio = statistics.median(a / b for a, b in zip(theirs[key], ours[key], strict=True))
            cells.append(f"{statistics.median(theirs[key]):>10.2f} {ratio:>6.2f}")
            if name == "gslib" and ratio < aim_for(*key):
                verdict = f"misses {aim_for(*key)}"
                is_met = False
        print(f"{key[0]:<22}{key[1]:>9}{statistics.median(ours[key]):>10.2f}", *cells, verdict)
    return is_met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="Weft's build folder or installation")
    parser.add_argument("--gslib", type=Path, help="where gslib is installed")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    if not (options.prefix / "lib/libweft-gslib.so").exists():
        print("Gather-scatter is not measured: Weft was built without MPI.")
        return 0

    results: dict[str, dict[tuple[str, int], list[float]]] = defaultdict(lambda: defaultdict(list))
    with tempfile.TemporaryDirectory() as folder:
        programs = build(options.prefix.resolve(), options.gslib, Path(folder))
        for number in range(options.rounds):
            print(f"Round {number + 1} of {options.rounds}", file=sys.stderr, flush=True)
            for elements in ELEMENTS:
                for name, program in programs.items():
                    for key, figure in measure(program, elements).items():
                        results[name][key].append(figure)
    return 0 if report(results) else 1


if __name__ == "__main__":
    sys.exit(main())
