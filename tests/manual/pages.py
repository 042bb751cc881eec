"""Reads the manual's pages."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Block:
    line: int
    language: str
    text: str


def blocks_of(page):
    text = page.read_text()
    return [
        Block(text.count("\n", 0, match.start()) + 1, match[1], match[2])
        for match in FENCE.finditer(text)
    ]


def prose_of(page):
    return FENCE.sub("", page.read_text())


def exchanges_of(block):
    """Returns each command of a console block, with the lines that it is shown to print."""
    exchanges = []
    for line in block.text.splitlines():
        if line.startswith("$ "):
            exchanges.append([line[2:], []])
        elif line.startswith("(gdb) "):
            exchanges[-1][0] += f" -batch -ex '{line[6:]}'"
        else:
            exchanges[-1][1].append(line)
    return exchanges
