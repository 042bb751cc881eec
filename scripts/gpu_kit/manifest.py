"""The kit's list of tests, which packing writes and running reads."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

FILE_NAME = "tests.json"
# In a command, this stands for the folder where the kit is unpacked.
KIT = "@KIT@"


@dataclass
class Test:
    """One of ctest's tests."""

    name: str
    command: list[str]
    environment: dict[str, str]
    cases: list[str]  # Of a GoogleTest program, in the order in which it runs them.
    is_slow: bool
    has_ranks: bool
    prints: str | None
    never_prints: str | None


def write(folder: Path, tests: list[Test]) -> None:
    (folder / FILE_NAME).write_text(json.dumps([asdict(test) for test in tests], indent=1))


def read(folder: Path) -> list[Test]:
    return [Test(**fields) for fields in json.loads((folder / FILE_NAME).read_text())]
