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
    "comm": {"base", "image", "core", "runtime"},
    "gather_scatter": {"base", "image", "core", "runtime", "comm"},
    "math": {"base", "image", "core", "runtime"},
    "api": {"base", "image", "core", "runtime", "comm", "gather_scatter", "math", "CL"},
    "tools": {"base", "image", "core", "runtime"},
}
GUARDED = {*MAY_INCLUDE, *LLVM, "CL", ".."}

# Headers of optional libraries, and the only parts of src/ that may see them.
CONFINED = {
    "mpi.h": ("comm/mpi/", "comm/job.", "tools/comm/", "api/gslib/"),
    "comm": ("comm/", "gather_scatter/", "api/comm/"),
    "gather_scatter": ("gather_scatter/", "api/comm/"),
    **dict.fromkeys(("ucp", "ucs", "uct"), ("comm/ucx/",)),
}


def may_include(file: Path, first: str) -> bool:
    path = file.relative_to(SOURCES)
    layer = path.parts[0]
    if first in CONFINED and not path.as_posix().startswith(CONFINED[first]):
        return False
    return first not in GUARDED - MAY_INCLUDE[layer] - {layer}


def faults_in(file: Path) -> list[str]:
    return [
        f"{file}:{number}: this part of Weft may not include {match[1]}"
        for number, line in enumerate(file.read_text().splitlines(), 1)
        if (match := re.match(r'#include [<"](([^/>"]+)[^>"]*)', line))
        and not may_include(file, match[2])
    ]


if __name__ == "__main__":
    faults = [fault for file in sorted(SOURCES.rglob("*.[ch]pp")) for fault in faults_in(file)]
    sys.exit("\n".join(faults) or 0)
