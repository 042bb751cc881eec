#!/usr/bin/env python3
"""extract_joe_kuo.py NPZ OUTPUT: turns SciPy's copy of Joe and Kuo's numbers into C++ rows."""

import ast
import struct
import sys
import zipfile
from pathlib import Path

DIMENSIONS = 20000


def read_rows(archive: zipfile.ZipFile, name: str) -> list[tuple[int, ...]]:
    """The first rows of an array of 64-bit integers in NumPy's format."""
    data = archive.read(name)
    start = 10 + int.from_bytes(data[8:10], "little")
    header = ast.literal_eval(data[10:start].decode())
    rows = header["shape"][0]
    if header["descr"] != "<i8" or rows < DIMENSIONS:
        sys.exit(f"{archive.filename}: {name} has an unexpected form, {header}")
    values = struct.unpack(f"<{(len(data) - start) // 8}q", data[start:])
    if header["fortran_order"]:
        return [values[row::rows] for row in range(DIMENSIONS)]
    columns = len(values) // rows
    return [values[row * columns : (row + 1) * columns] for row in range(DIMENSIONS)]


def main(source: str, output: str) -> None:
    with zipfile.ZipFile(source) as archive:
        rows = zip(read_rows(archive, "poly.npy"), read_rows(archive, "vinit.npy"), strict=True)
    lines = (f"{{{poly},{{{','.join(map(str, initial))}}}}},\n" for (poly,), initial in rows)
    Path(output).write_text("".join(lines))


if __name__ == "__main__":
    main(*sys.argv[1:])
