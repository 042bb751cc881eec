#!/usr/bin/env python3
"""Tests and measures Weft on this host. With no part named, it runs all that are unpacked.

tests [FILTER]   The device suite. FILTER is a regular expression, sought in "TEST CASE".
bench            Kernels, bandwidth and launches, against NVIDIA's stack.
scaling          clbench on the CPU, from one thread to all.
ranks [FILTER]   The suite's tests of several ranks, and without a filter the benchmarks of
                 communication. It needs the second archive, unpacked in the same place.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import benchmarks
import manifest
import suite
import summary
from kit import CORES, MPI, ROOT, Kit

# With the start, they add up to less than ten minutes.
SECONDS_FOR = {"tests": 150, "bench": 130, "scaling": 110, "ranks": 150}
# Processes take turns on a GPU, so more of them gain nothing.
MOST_JOBS = 12
RANKS_IN_A_JOB = 3


def parse() -> tuple[argparse.Namespace, dict[str, str]]:
    """The options, and each part with its filter."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("words", nargs="*", metavar="PART [FILTER]")
    add("--device", metavar="NAME", help="as for WEFT_DEVICE (the default device's kind)")
    add("--logs", metavar="DIR", type=Path, default=Path("logs"), help="for PART.log (logs)")
    add("--jobs", metavar="N", type=int, default=min(CORES, MOST_JOBS), help="tests at once")
    add("--case-seconds", metavar="S", type=float, default=20, help="limit for one case (20)")
    add("--part-seconds", metavar="S", type=float, help="limit for each part (up to 150)")
    add("--exec", metavar="WORD", nargs="+", help="run a command in the kit's environment instead")
    # All that follows --exec is the command's, even what looks like an option.
    words = sys.argv[1:]
    end = words.index("--exec") + 2 if "--exec" in words else len(words)
    options = parser.parse_intermixed_args(words[:end])
    options.exec = options.exec and options.exec + words[end:]

    parts: dict[str, str] = {}
    for previous, word in zip(["", *options.words], options.words, strict=False):
        if word in SECONDS_FOR:
            parts[word] = ""
        elif previous in ("tests", "ranks"):
            try:
                parts[previous] = re.compile(word).pattern
            except re.error as error:
                parser.error(f"the filter '{word}' is not a regular expression: {error}")
        else:
            parser.error(f"'{word}' is not one of the parts: {', '.join(SECONDS_FOR)}")
    if "ranks" in parts and not MPI.exists():
        parser.error(f"for ranks, unpack weft-gpu-kit-ranks.tar.xz in {ROOT.parent}")
    return options, parts or {part: "" for part in SECONDS_FOR if part != "ranks" or MPI.exists()}


def choose_device(kit: Kit, wanted: str | None) -> None:
    """Refuses one that is absent, or else another's results would pass for its own."""
    listing, trouble = kit.run(ROOT / "tests/bin/list_devices", seconds=30, WEFT_DEVICE="auto")
    info, _ = kit.run(ROOT / "weft/bin/weft", "info", seconds=15, WEFT_DEVICE="auto")
    names = re.findall(r"^\w+:\d+$", listing, re.MULTILINE)
    if trouble or not names:
        sys.exit(f"Listing the devices {trouble or 'found none'}:\n{listing[:2000]}")
    kinds = [name.split(":")[0] for name in names]
    if wanted and wanted not in names + kinds:
        sys.exit(f"There is no device '{wanted}'. `weft info` says:\n{info[:2000]}")
    kit.environment["WEFT_DEVICE"] = wanted or kinds[0]
    kit.say(f"Running on {wanted or kinds[0]}. The devices are {', '.join(names)}.")


def run_tests(kit: Kit, options: argparse.Namespace, pattern: str, has_ranks: bool) -> bool:
    tests = [test for test in manifest.read(ROOT) if test.has_ranks == has_ranks]
    jobs = max(options.jobs // RANKS_IN_A_JOB if has_ranks else options.jobs, 1)
    results = suite.run(kit, tests, pattern, jobs, options.case_seconds)
    kit.say(summary.summarise(results))
    return bool(results) and all(each.verdict in (suite.PASSED, suite.SKIPPED) for each in results)


def run_part(kit: Kit, options: argparse.Namespace, part: str, pattern: str) -> bool:
    if part == "bench":
        return benchmarks.against_nvidia(kit)
    if part == "scaling":
        return benchmarks.scaling(kit)
    # The benchmarks come first, since tests that hang would use up their time.
    are_measured = benchmarks.ranks(kit) if part == "ranks" and not pattern else True
    return run_tests(kit, options, pattern, part == "ranks") and are_measured


def main() -> int:
    options, parts = parse()
    options.logs.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="weft-kit-", ignore_cleanup_errors=True) as scratch:
        kit = Kit(options.logs, Path(scratch))
        if options.exec:
            device = {"WEFT_DEVICE": options.device} if options.device else {}
            command = ["env", *options.exec]
            return subprocess.run(command, env=kit.environment | device, check=False).returncode
        choose_device(kit, options.device)
        status = 0
        for part, pattern in parts.items():
            began = time.monotonic()
            kit.begin(part, options.part_seconds or SECONDS_FOR[part])
            print(f"\n== {part}", flush=True)
            has_passed = run_part(kit, options, part, pattern)
            verdict = "passed" if has_passed else "FAILED"
            kit.say(f"== {part} {verdict} in {time.monotonic() - began:.0f} s: see {kit.log_file}")
            status |= not has_passed
    return status


if __name__ == "__main__":
    sys.exit(main())
