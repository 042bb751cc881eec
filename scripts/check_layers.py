"""Checks that includes in src/ point only downwards.

Links keep a layer from calling one above it, but not from using that layer's headers.
"""

import re
import sys
from pathlib import Path

SOURCES = Path(__file__).resolve().parent.parent / "src"
LLVM = {"clang", "lld", "llvm"}

# The first folder of each path that a layer may include, besides its own.
MAY_INCLUDE = {
    "base": set[str](),
    "image": {"base"},
    "compiler": {"base", "image", *LLVM},
    "core": {"base", "image"},
    "devices": {"base", "image", "core"},
    "runtime": {"base", "image", "core", "devices"},
    "api": {"base", "image", "core", "runtime", "CL"},
    "tools": {"base", "image", "core", "runtime"},
}
GUARDED = {*MAY_INCLUDE, *LLVM, "CL", ".."}


def faults_in(file: Path) -> list[str]:
    layer = file.relative_to(SOURCES).parts[0]
    forbidden = GUARDED - MAY_INCLUDE[layer] - {layer}
    return [
        f"{file}:{number}: {layer} may not include {match[1]}/"
        for number, line in enumerate(file.read_text().splitlines(), 1)
        if (match := re.match(r'#include [<"]([^/>"]+)/', line)) and match[1] in forbidden
    ]


if __name__ == "__main__":
    faults = [fault for file in sorted(SOURCES.rglob("*.[ch]pp")) for fault in faults_in(file)]
    sys.exit("\n".join(faults) or 0)
