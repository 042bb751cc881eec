#!/usr/bin/env python3
"""Writes the tables of XORWOW's jumps, in include/cuda/curand, from its recurrence."""

from pathlib import Path

FOLDER = Path(__file__).resolve().parents[3] / "include/cuda/curand"
WORD = 0xFFFFFFFF
DEGREE = 160


def low_bits(count):
    v = [1, 0, 0, 0, 0]
    for _ in range(count):
        t = v[0] ^ v[0] >> 2
        v = v[1:] + [(v[4] ^ v[4] << 4 ^ t ^ t << 1) & WORD]
        yield v[4] & 1


def characteristic_polynomial():
    """By Berlekamp and Massey's algorithm. Bit k is the coefficient of x^k."""
    current, previous, length, window = 1, 1, 0, 0
    for index, bit in enumerate(low_bits(2 * DEGREE)):
        window = window << 1 | bit
        previous <<= 1
        if (current & window).bit_count() % 2:
            corrected = current ^ previous
            if 2 * length <= index:
                previous, length = current, index + 1 - length
            current = corrected
    assert length == DEGREE
    return int(f"{current:0{DEGREE + 1}b}"[::-1], 2)


def product(a, b, modulus):
    result = 0
    for bit in reversed(range(DEGREE)):
        result <<= 1
        if result >> DEGREE:
            result ^= modulus
        if b >> bit & 1:
            result ^= a
    return result


def write(name, first_bit, places, modulus):
    lines = [
        f"// Row 15 p + d - 1 jumps d 16^p 2^{first_bit} steps. src/math/random/write_jumps.py "
        "writes this file."
    ]
    unit = 2
    for _ in range(first_bit):
        unit = product(unit, unit, modulus)
    for _ in range(places):
        power = unit
        for _ in range(15):
            words = (f"{power >> shift & WORD:#010x}" for shift in range(0, DEGREE, 32))
            lines.append("{" + ", ".join(words) + "},")
            power = product(power, unit, modulus)
        unit = power
    (FOLDER / name).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    polynomial = characteristic_polynomial()
    write("xorwow_offsets.def", 8, 14, polynomial)
    write("xorwow_subsequences.def", 67, 16, polynomial)
