"""Runs clang-tidy on each source file of a finished build, unless it has passed as it is now."""

import argparse
import hashlib
import json
import os
import shlex
import subprocess
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NoReturn

CLANG_TIDY = "clang-tidy-22"
ROOT = Path(__file__).resolve().parent.parent
SYCL_HEADER_FOLDERS = ("include/weft-sycl", "cuda/extras", "cuda/include")


@dataclass(frozen=True)
class Job:
    source: Path
    stamp: str  # A hash of all that decides whether the file passes.
    flags: tuple[str, ...] = ()  # If the build's compile_commands.json lacks them.


@cache
def digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def inputs_by_object(build: Path) -> dict[str, list[str]]:
    """Returns every file that the compiler read for each object, as Ninja recorded it."""
    listing = subprocess.check_output(["ninja", "-C", build, "-t", "deps"], text=True)
    records = [record.split("\n    ") for record in listing.split("\n\n")]
    return {title.partition(": #deps")[0]: files for title, *files in records}


@cache
def tidy_version() -> bytes:
    return subprocess.check_output([CLANG_TIDY, "--version"])


def stamp_for(source: Path, command: str, included: Iterable[Path]) -> str:
    settings = [folder / ".clang-tidy" for folder in source.parents]
    key = hashlib.sha256(tidy_version() + command.encode())
    for path in [*filter(Path.exists, settings), *included]:
        key.update(digest(path))
    return key.hexdigest()


def not_built(source: Path, build: Path) -> NoReturn:
    sys.exit(f"{source} has not been compiled. Build everything in {build} first.")


def cxx_jobs(build: Path, only: list[Path]) -> list[Job]:
    inputs = inputs_by_object(build)
    jobs: dict[Path, Job] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"]).resolve()
        if source.is_relative_to(build) or not any(map(source.is_relative_to, only)):
            continue
        words = shlex.split(entry["command"])
        included = inputs.get(words[words.index("-o") + 1]) or not_built(source, build)
        stamp = stamp_for(source, entry["command"], (build / name for name in included))
        jobs[source] = Job(source, stamp)
    return list(jobs.values())


def sycl_jobs(build: Path, only: list[Path]) -> list[Job]:
    """Returns the sources that weftcc compiles as SYCL, to be read as plain host code."""
    listing = subprocess.check_output(["ninja", "-C", build, "-t", "compdb", "CUSTOM_COMMAND"])
    headers = [f"-isystem{build / name}" for name in SYCL_HEADER_FOLDERS]
    jobs: dict[Path, Job] = {}
    for command in (entry["command"] for entry in json.loads(listing)):
        if " -fsycl " not in command:
            continue
        words = shlex.split(command)
        source = Path(words[words.index("-c") + 1]).resolve()
        if source.is_relative_to(build) or not any(map(source.is_relative_to, only)):
            continue
        rule = Path(words[words.index("-MF") + 1])
        if not rule.exists():
            not_built(source, build)
        included = filter(Path.is_file, map(Path, shlex.split(rule.read_text())))
        flags = [word for word in words if word.startswith(("-std=", "-D", "-I", "-isystem"))]
        stamp = stamp_for(source, command, included)
        jobs[source] = Job(source, stamp, (*flags, *headers, "-D__WEFT__", "-w"))
    return list(jobs.values())


def sycl_header_jobs(only: list[Path]) -> list[Job]:
    """Returns SYCL's headers as each pass sees them. To programs they are system headers."""
    folder = ROOT / "include/sycl"
    if not any(folder.is_relative_to(path) or path.is_relative_to(folder) for path in only):
        return []
    source = folder / "sycl.hpp"
    both = ("-xc++", "-std=c++17", f"-I{folder.parent}", "-fsycl", "-D__WEFT_SYCL__", "-w")
    device = ("-fsycl-device-only", "-Xclang", "-triple", "-Xclang", "nvptx64-nvidia-cuda")
    return [
        Job(source, stamp_for(source, " ".join(flags), sorted(folder.rglob("*.hpp"))), flags)
        for flags in ((*both, "-fsycl-host-only"), (*both, *device))
    ]


def check(job: Job, build: Path) -> tuple[Job, subprocess.CompletedProcess[str]]:
    how_to_compile = ["--", *job.flags] if job.flags else ["-p", str(build)]
    command = [CLANG_TIDY, "--quiet", str(job.source), *how_to_compile]
    return job, subprocess.run(command, capture_output=True, text=True, check=False)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder, such as build/dev")
    parser.add_argument("only", type=Path, nargs="*", help="check only these files or folders")
    parser.add_argument("-j", "--jobs", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_intermixed_args()
    build = options.build.resolve()
    stamps = build / "tidy-passed"
    stamps.mkdir(exist_ok=True)

    only = [path.resolve() for path in options.only] or [ROOT]
    jobs = [*cxx_jobs(build, only), *sycl_jobs(build, only), *sycl_header_jobs(only)]
    due = [job for job in jobs if not (stamps / job.stamp).exists()]
    failures = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        for number, (job, result) in enumerate(pool.map(lambda job: check(job, build), due), 1):
            print(f"[{number}/{len(due)}] clang-tidy {job.source.relative_to(ROOT)}", flush=True)
            if result.returncode == 0:
                (stamps / job.stamp).touch()
            else:
                failures += 1
                print(result.stdout or result.stderr, flush=True)
    print(
        f"clang-tidy: {len(jobs)} files, {len(jobs) - len(due)} unchanged, {failures} with faults"
    )
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
