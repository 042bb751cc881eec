#!/usr/bin/env python3
"""Packs a built Weft, its device suite and its benchmarks, for a host that has only a GPU's driver.

`make gpu-kit` builds what this needs and runs it.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import archive
import bundle
import manifest

SOURCE = Path(__file__).resolve().parents[2]
NAME = "weft-gpu-kit"
COMPILER = Path("libexec/weft/weft-compiler")
MOST_MIB = 50
# ctest's usual limit, in seconds. A test that asks for more is slow.
USUAL_TIMEOUT = 600
# These name places on this machine, and the kit has its own.
LOCAL_VARIABLES = {"WEFT_CACHE_DIR", "OCL_ICD_VENDORS", "MPIEXEC"}
SOURCES = ["bench/gpu/*", "bench/cuda/kernels.cuh", "bench/clbench/cases/*.cl"]
SCRIPTS = ["benchmarks", "kit", "manifest", "process", "run", "suite", "summary"]


class Stage:
    """The contents of one archive."""

    def __init__(self, folder: Path, build: Path) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        self.root = folder / NAME
        self.root.mkdir(parents=True)
        self.build = build
        self.originals: list[Path] = []  # Of the programs, whose libraries can be found from there.

    def add(self, source: Path, place: str | Path) -> None:
        if not (self.root / place).exists():
            bundle.copy(source, self.root / place)
            self.originals += [source] if bundle.is_elf(source) else []

    def add_word(self, word: str) -> str:
        """Brings the file that a word of a command names, and returns the word for the kit."""
        path = Path(word)
        if not (path.is_absolute() and path.is_file()):
            return word
        home = next((each for each in (self.build, SOURCE) if path.is_relative_to(each)), None)
        place = path.relative_to(home) if home else Path("tests/bin") / path.name
        self.add(path, place)
        return f"{manifest.KIT}/{place}"


def list_cases(command: list[str], environment: dict[str, str]) -> list[str]:
    listing = subprocess.run(
        [*command, "--gtest_list_tests"],
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout
    cases, suite = [], ""
    for line in listing.splitlines():
        name = line.split("#")[0].strip()
        if line.startswith("  "):
            cases.append(suite + name)
        else:
            suite = name
    return [case for case in cases if "DISABLED_" not in case]


def device_suite(build: Path) -> list[tuple[str, list[str], dict[str, Any]]]:
    """The name, command and properties of each test, without its repeats for other devices."""
    listing = bundle.output_of("ctest", "--test-dir", build, "-L", "device", "--show-only=json-v1")
    tests = []
    for test in json.loads(listing)["tests"]:
        properties = {each["name"]: each["value"] for each in test["properties"]}
        if "ENVIRONMENT_MODIFICATION" not in properties:
            tests.append((test["name"], test.get("command", []), properties))
    return tests


def add_tests(main: Stage, ranks: Stage | None) -> None:
    tests = []
    known_cases: dict[tuple[str, ...], list[str]] = {}
    for name, command, properties in device_suite(main.build):
        has_ranks = "comm" in properties["LABELS"]
        stage = ranks if has_ranks else main
        if stage is None:
            continue
        if not command:
            raise SystemExit(f"The program of the test {name} has not been built.")
        environment = dict(each.split("=", 1) for each in properties["ENVIRONMENT"] if each)
        # launch.sh takes a count and a setup. One process is enough to list the cases.
        lister = (command[0], "alone", "mpi", *command[3:]) if has_ranks else tuple(command)
        if "--gtest_brief=1" in command and lister not in known_cases:
            known_cases[lister] = list_cases(list(lister), environment)
        if environment["WEFT_DEVICE"] == "cpu":
            del environment["WEFT_DEVICE"]
        tests.append(
            manifest.Test(
                name=name,
                command=[stage.add_word(word) for word in command if "--gtest_" not in word],
                environment={k: v for k, v in environment.items() if k not in LOCAL_VARIABLES},
                cases=known_cases.get(lister, []),
                is_slow=properties["TIMEOUT"] > USUAL_TIMEOUT,
                has_ranks=has_ranks,
                prints=properties.get("PASS_REGULAR_EXPRESSION", [None])[0],
                never_prints=properties.get("FAIL_REGULAR_EXPRESSION", [None])[0],
            )
        )
    manifest.write(main.root, tests)


def add_weft(stage: Stage) -> None:
    prefix = stage.root / "weft"
    # Installing would overwrite the list of what the user's own installation holds.
    record = stage.build / "install_manifest.txt"
    recorded = record.read_bytes() if record.exists() else None
    bundle.output_of("cmake", "--install", stage.build, "--strip", "--prefix", prefix)
    record.unlink() if recorded is None else record.write_bytes(recorded)
    # The loader finds it on the kit's library path.
    (prefix / "etc/OpenCL/vendors/weft.icd").write_text("libweft-opencl.so\n")
    stage.add(stage.build / COMPILER, "weft" / COMPILER)  # A prebuilt one is not installed.
    stage.originals += [stage.build / each for each in (COMPILER, "bin/weft", "lib/libweft.so")]


def add_benchmarks_and_scripts(stage: Stage, gpu_benchmarks: Path, clbench: Path) -> None:
    for program in gpu_benchmarks.glob("*/*"):
        stage.add(program, "bench/built" / program.relative_to(gpu_benchmarks))
    stage.add(clbench, "bench/built/clbench")
    for pattern in SOURCES:
        for file in filter(Path.is_file, SOURCE.glob(pattern)):
            stage.add(file, file.relative_to(SOURCE))
    for script in SCRIPTS:
        stage.add(Path(__file__).with_name(f"{script}.py"), f"scripts/{script}.py")
    (stage.root / "run").symlink_to("scripts/run.py")
    stage.add(stage.build / "tests/bin/list_devices", "tests/bin/list_devices")


def piece_of(path: Path) -> str:
    """Files that change together are compressed together."""
    return "compiler" if path == "weft" / COMPILER else path.parts[0]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="CMake's build folder")
    parser.add_argument("gpu_benchmarks", type=Path, help="the OUT of bench/gpu")
    parser.add_argument("clbench", type=Path, help="the program")
    parser.add_argument("output", type=Path, help="a folder for the archives")
    parser.add_argument("--level", type=int, default=6, choices=range(10), help="that of xz")
    options = parser.parse_args()
    build = options.build.absolute()
    work = build / "gpu-kit"

    kit = Stage(work / "main", build)
    has_ranks = (build / "tests/bin/gsbench").exists() and bundle.has_open_mpi_4()
    ranks = Stage(work / "ranks", build) if has_ranks else None
    add_weft(kit)
    add_tests(kit, ranks)
    add_benchmarks_and_scripts(kit, options.gpu_benchmarks, options.clbench)
    libraries = bundle.libraries_of_all(kit.originals)
    libraries["libsleef.so.3"] = bundle.system_library("libsleef.so.3")  # For the CPU's kernels.
    bundle.copy_libraries(libraries, kit.root / "lib")
    stages = {f"{NAME}.tar.xz": kit}
    if ranks:
        ranks.add(build / "tests/bin/gsbench", "bench/built/gsbench")
        needed = bundle.libraries_of_all(ranks.originals)
        bundle.copy_open_mpi(ranks.root / "mpi", {k: needed[k] for k in needed.keys() - libraries})
        stages[f"{NAME}-ranks.tar.xz"] = ranks
    else:
        print("There is no archive for ranks, which takes a build with Open MPI 4.")

    options.output.mkdir(parents=True, exist_ok=True)
    status = 0
    for name, stage in stages.items():
        target = options.output / name
        archive.write(target, stage.root, piece_of, work / "pieces", options.level)
        size = target.stat().st_size / 2**20
        print(f"{target}: {size:.1f} MiB")
        if size >= MOST_MIB:
            print(f"That is over {MOST_MIB} MiB. Raise the level of compression.", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
