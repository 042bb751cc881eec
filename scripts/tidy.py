"""Runs clang-tidy on each source file of a finished build, unless it has passed as it is now."""

import argparse
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

CLANG_TIDY = "clang-tidy-22"
ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Job:
    source: Path
    stamp: Path  # Exists once the file has passed. Its name is a hash of all that decides that.


@cache
def digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def inputs_by_object(build: Path) -> dict[str, list[str]]:
    """Returns every file that the compiler read for each object, as Ninja recorded it."""
    listing = subprocess.check_output(["ninja", "-C", build, "-t", "deps"], text=True)
    records = [record.split("\n    ") for record in listing.split("\n\n")]
    return {title.partition(": #deps")[0]: files for title, *files in records}


def list_jobs(build: Path, stamps: Path, only: list[Path]) -> list[Job]:
    version = subprocess.check_output([CLANG_TIDY, "--version"])
    inputs = inputs_by_object(build)
    jobs: dict[Path, Job] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"]).resolve()
        if source.is_relative_to(build) or not any(map(source.is_relative_to, only)):
            continue
        words = shlex.split(entry["command"])
        included = inputs.get(words[words.index("-o") + 1])
        if not included:
            sys.exit(f"{source} has not been compiled. Build everything in {build} first.")
        settings = [folder / ".clang-tidy" for folder in source.parents]
        key = hashlib.sha256(version + entry["command"].encode())
        for path in [*filter(Path.exists, settings), *(build / name for name in included)]:
            key.update(digest(path))
        jobs[source] = Job(source, stamps / key.hexdigest())
    return list(jobs.values())


def check(job: Job, build: Path) -> tuple[Job, subprocess.CompletedProcess[str]]:
    command = [CLANG_TIDY, "--quiet", "-p", str(build), str(job.source)]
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

    jobs = list_jobs(build, stamps, [path.resolve() for path in options.only] or [ROOT])
    due = [job for job in jobs if not job.stamp.exists()]
    failures = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        for number, (job, result) in enumerate(pool.map(lambda job: check(job, build), due), 1):
            print(f"[{number}/{len(due)}] clang-tidy {job.source.relative_to(ROOT)}", flush=True)
            if result.returncode == 0:
                job.stamp.touch()
            else:
                failures += 1
                print(result.stdout or result.stderr, flush=True)
    print(
        f"clang-tidy: {len(jobs)} files, {len(jobs) - len(due)} unchanged, {failures} with faults"
    )
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
