"""Holds `weft check` to the faults that are planted in a program, and to no others.

    planted_test.py WEFT PROGRAM SOURCE_FOLDER [UNITTEST_OPTION...]

A comment above a faulty line says which case it belongs to, and what must be reported:

    // FAULT write_past_end: out_of_bounds count=1 item=100 of='400 bytes'

    count   How often it happens
    item    The global id of the first work-item that does it, as x or x,y,z
    of      Part of the allocation's description
    kernel  Part of the kernel's name, if that is not the case's
    maybe   A second kind of fault, which follows from the first if work-items run in some orders
    host    No kernel does it

Where two lines clash, `// WITH case` is above the second. Either may be reported first.
"""

import functools
import json
import re
import shlex
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

WEFT, PROGRAM, FOLDER = (Path(argument).absolute() for argument in sys.argv[1:4])
Deed = dict[str, Any]
Place = tuple[str, int]


@dataclass(frozen=True)
class Planted:
    case: str
    kind: str
    details: dict[str, str]
    places: frozenset[Place]


@dataclass(frozen=True)
class Run:
    status: int
    output: str
    report: str
    faults: list[Deed]


def search(pattern: str) -> Iterator[tuple[re.Match[str], Place]]:
    """Each match, with the first line from there on that is not a comment."""
    for file in sorted(FOLDER.iterdir()):
        name = "program.cl" if file.suffix == ".cl" else file.name  # OpenCL is given only text.
        matches: list[re.Match[str]] = []
        for number, line in enumerate(file.read_text().splitlines(), 1):
            matches += re.finditer(pattern, line)
            if not line.lstrip().startswith("//"):
                yield from ((match, (name, number)) for match in matches)
                matches = []


def planted_faults() -> Iterator[Planted]:
    partners = {match[1]: place for match, place in search(r"// WITH (\w+)$")}
    for match, place in search(r"// FAULT (\w+): (\w+)(.*)"):
        case, kind, words = match.groups()
        details = dict(word.partition("=")[::2] for word in shlex.split(words))
        yield Planted(case, kind, details, frozenset({place, partners.get(case, place)}))


def cases(macro: str) -> list[str]:
    return sorted(match[1] for match, _ in search(rf"^{macro}\((\w+)\)"))


def place_of(deed: Deed) -> Place:
    return Path(deed["file"] or "").name, deed["line"]


@functools.cache
def check(*arguments: str) -> Run:
    with tempfile.NamedTemporaryFile(suffix=".json") as report:
        done = subprocess.run(
            [WEFT, "check", "--json", report.name, PROGRAM, *arguments],
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        faults = json.loads(Path(report.name).read_text())["faults"]
    return Run(done.returncode, done.stdout, done.stderr, faults)


class CorrectPrograms(unittest.TestCase):
    def test_nothing_is_reported(self) -> None:
        self.assertFalse(check().faults, check().report)
        self.assertEqual(check().status, 0, check().report)

    def test_each_gives_the_right_answer(self) -> None:
        answers = [line for line in check().output.splitlines() if not line.startswith("#")]
        self.assertEqual(answers, [f"{case} right" for case in cases("(?:FAULTY|CORRECT)")])


class FaultyPrograms(unittest.TestCase):
    def test_each_has_one_marked_fault(self) -> None:
        self.assertEqual(sorted(planted.case for planted in planted_faults()), cases("FAULTY"))

    def expect_only(self, planted: Planted) -> None:
        if planted.kind == "host_access_to_device" and not has_protection_keys():
            self.skipTest("this CPU has no protection keys")
        run = check(planted.case)
        faults = [fault for fault in run.faults if fault["kind"] != planted.details.get("maybe")]
        try:
            self.assertEqual({fault["kind"] for fault in faults}, {planted.kind})
            self.assertLessEqual(len(faults), len(planted.places), "once for each line")
            self.assertEqual(run.status, 1)
            for fault in faults:
                self.expect_place(planted, fault)
                self.expect_details(planted.details, fault)
        except AssertionError as failure:
            failure.add_note(run.report)
            raise

    def expect_place(self, planted: Planted, fault: Deed) -> None:
        if "host" in planted.details:
            self.assertIsNone(fault["kernel"])
        else:
            self.assertIn(planted.details.get("kernel", planted.case), fault["kernel"] or "")
            self.assertIsNotNone(fault["work_item"])
        if planted.kind in ("race", "unordered"):
            self.assertEqual({place_of(fault), place_of(fault["other"])}, planted.places)
        else:
            self.assertIn(place_of(fault), planted.places)
        if planted.kind == "race":
            self.assertNotEqual(fault["work_item"], fault["other"]["work_item"])

    def expect_details(self, details: dict[str, str], fault: Deed) -> None:
        if "count" in details:
            self.assertEqual(fault["count"], int(details["count"]))
        if "item" in details:
            expected = [*map(int, details["item"].split(",")), 0, 0][:3]
            self.assertEqual(fault["work_item"]["global"], expected)
        if "of" in details:
            self.assertRegex(fault["allocation"] or "", rf"\b{re.escape(details['of'])}\b")


def has_protection_keys() -> bool:
    return "ospke" in Path("/proc/cpuinfo").read_text().split()


def add_test(planted: Planted) -> None:
    name = f"test_{planted.case}_is_reported_as_{planted.kind}"
    setattr(FaultyPrograms, name, lambda self: self.expect_only(planted))


if __name__ == "__main__":
    for each in planted_faults():
        add_test(each)
    unittest.main(argv=[sys.argv[0], *sys.argv[4:]])
