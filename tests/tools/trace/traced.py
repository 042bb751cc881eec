"""What the tests of `weft trace` share. WEFT_PROGRAM is its path, and TEST_PROGRAMS a folder."""

import json
import os
import subprocess
import tempfile
import unittest
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from pathlib import Path
from typing import Any

WEFT = Path(os.environ["WEFT_PROGRAM"])
PROGRAMS = Path(os.environ["TEST_PROGRAMS"])
OPENCL = PROGRAMS / "trace_opencl_program"


@dataclass
class Slice:
    process: str
    track: str
    kind: str
    name: str
    start: Decimal
    end: Decimal
    args: dict[str, Any]


class Timeline:
    """Reads a file by Perfetto's rules, and fails on what that would drop."""

    def __init__(self, text: str) -> None:
        events = json.loads(text, parse_float=Decimal)["traceEvents"]
        names = {each["tid"]: each["args"]["name"] for each in events if each["ph"] == "M"}
        self.tracks: dict[int, list[Slice]] = defaultdict(list)
        for each in (each for each in events if each["ph"] == "X"):
            place = names[each["pid"]], names[each["tid"]]
            times = each["ts"], each["ts"] + each["dur"]
            self.tracks[each["tid"]].append(
                Slice(*place, each["cat"], each["name"], *times, each.get("args", {}))
            )
        for track in self.tracks.values():
            track.sort(key=lambda each: (each.start, -each.end))
            for one, other in pairwise(track):
                assert one.end <= other.start or other.end <= one.end, (one, other)
        self.slices = [each for track in self.tracks.values() for each in track]
        self.slices.sort(key=lambda each: each.start)
        self.processes = {each.process for each in self.slices}

        starts = {each["id"]: each for each in events if each["ph"] == "s"}
        ends = [(starts[each["id"]], each) for each in events if each["ph"] == "f"]
        self.arrows = []
        for start, end in ends:
            sources, targets = self.holders_of(start), self.holders_of(end)
            assert sources[-1].start < targets[-1].start, "Perfetto would turn this arrow round"
            self.arrows.append((sources[0], targets[0]))

    def holders_of(self, event: dict[str, Any]) -> list[Slice]:
        """The outermost first."""
        return [each for each in self.tracks[event["tid"]] if each.start < event["ts"] < each.end]

    def named(self, name: str) -> list[Slice]:
        return [each for each in self.slices if each.name == name]

    def of_kind(self, kind: str) -> list[Slice]:
        return [each for each in self.slices if each.kind == kind]


class TraceTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="weft tést ")))
        self.output = self.folder / "weft-trace.json"

    def execute(
        self, *command: str | Path, status: int = 0, **variables: str | Path
    ) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            command,
            cwd=self.folder,
            env=os.environ | {name: str(value) for name, value in variables.items()},
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def trace(self, *words: str | Path, status: int = 0, **variables: str | Path) -> Timeline:
        done = self.execute(WEFT, "trace", *words, status=status, **variables)
        self.printed, self.said = done.stdout, done.stderr
        return self.timeline()

    def timeline(self) -> Timeline:
        return Timeline(self.output.read_text())

    def files(self) -> list[str]:
        return sorted(each.name for each in self.folder.iterdir())

    def program(self, name: str) -> Path:
        if not (PROGRAMS / name).exists():
            self.skipTest(f"this build has no {name}")
        return PROGRAMS / name
