"""Runs an outside test suite on the OpenCL platform that OCL_ICD_VENDORS names.

A test that does not pass fails the run, unless SUITE-exceptions.txt gives the reason for it.
"""

import argparse
import bz2
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from xml.etree import ElementTree

PYOPENCL_TESTS = Path("/usr/share/doc/python-pyopencl-doc/examples")
PYOPENCL_FILES = ["algorithm", "array", "clmath", "clrandom", "enqueue_copy", "wrapper"]
DEBIANS_PYTHON = "/usr/bin/python3"


@dataclass(frozen=True)
class Result:
    name: str
    status: str
    output: str


def run_piglit(folder: Path, only: str) -> list[Result]:
    command = ["piglit", "run", "--all-concurrent", "--timeout", "300", "--log-level", "dummy"]
    subprocess.run([*command, "--include-tests", only or ".", "cl", folder], check=True)
    with bz2.open(folder / "results.json.bz2") as file:
        tests = json.load(file)["tests"]
    return [Result(name, test["result"], test["out"] + test["err"]) for name, test in tests.items()]


def run_pyopencl(folder: Path, only: str) -> list[Result]:
    # PyOpenCL keeps program binaries, which must not come from an earlier build of Weft.
    environment = {**os.environ, "XDG_CACHE_HOME": str(folder)}
    pytest = [DEBIANS_PYTHON, "-B", "-m", "pytest", "-p", "no:cacheprovider", "-k", only]
    results = []
    for name in PYOPENCL_FILES:
        report = folder / f"{name}.xml"
        done = subprocess.run(
            [*pytest, "--junitxml", report, PYOPENCL_TESTS / f"test_{name}.py"],
            cwd=folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        if report.exists():
            cases = ElementTree.parse(report).iter("testcase")
            results += [pytest_result(name, case) for case in cases]
        else:
            results.append(Result(name, "crash", done.stdout))
    return results


def pytest_result(file: str, case: ElementTree.Element) -> Result:
    name = f"{file}::{case.attrib['name']}"
    for tag, status in (("failure", "fail"), ("error", "fail"), ("skipped", "skip")):
        if (detail := case.find(tag)) is not None:
            return Result(name, status, detail.text or detail.attrib["message"])
    return Result(name, "pass", "")


def is_excused(result: Result, exceptions: list[str]) -> bool:
    return any(fnmatchcase(f"{result.status} {result.name}", line) for line in exceptions)


def main() -> int:
    suites = {"piglit": run_piglit, "pyopencl": run_pyopencl}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=suites)
    parser.add_argument("only", nargs="?", default="", help="a filter, in the suite's own syntax")
    options = parser.parse_args()
    lines = Path(__file__).with_name(f"{options.suite}-exceptions.txt").read_text().splitlines()
    exceptions = [line for line in lines if line and not line.startswith("#")]

    with tempfile.TemporaryDirectory() as folder:
        results = suites[options.suite](Path(folder), options.only)

    counts = Counter(result.status for result in results)
    surprises = [r for r in results if r.status != "pass" and not is_excused(r, exceptions)]
    for result in surprises:
        print(f"=== {result.status} {result.name}\n{result.output[-3000:]}\n")
    summary = ", ".join(f"{count} {status}" for status, count in counts.most_common())
    print(f"{options.suite}: {summary}; {len(surprises)} unexpected")
    return 1 if surprises or not counts["pass"] else 0


if __name__ == "__main__":
    sys.exit(main())
