#!/usr/bin/env python3
"""Writes the engines' tables of jumps, in include/cuda/curand, from their recurrences."""

import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[3] / "include/cuda/curand"
WORD = 0xFFFFFFFF
DEGREE = 160


def low_bits(count: int) -> Iterator[int]:
    v = [1, 0, 0, 0, 0]
    for _ in range(count):
        t = v[0] ^ v[0] >> 2
        v = [*v[1:], (v[4] ^ v[4] << 4 ^ t ^ t << 1) & WORD]
        yield v[4] & 1


def characteristic_polynomial() -> int:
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


def product(a: int, b: int, modulus: int) -> int:
    result = 0
    for bit in reversed(range(DEGREE)):
        result <<= 1
        if result >> DEGREE:
            result ^= modulus
        if b >> bit & 1:
            result ^= a
    return result


def xorwow_jumps(first_bit: int, places: int) -> Iterator[str]:
    modulus = characteristic_polynomial()
    unit = 2
    for _ in range(first_bit):
        unit = product(unit, unit, modulus)
    for _ in range(places):
        power = unit
        for _ in range(15):
            yield braces(power >> shift & WORD for shift in range(0, DEGREE, 32))
            power = product(power, unit, modulus)
        unit = power


def mrg_jumps(factors: list[int], modulus: int) -> Iterator[str]:
    """x, x^2, x^4 and so on, where x^3 is the polynomial that has those factors."""
    power = [0, 1, 0]
    for _ in range(127 + 64):
        yield braces(power)
        square = [0] * 5
        for i, j in itertools.product(range(3), repeat=2):
            square[i + j] += power[i] * power[j]
        for high, i in itertools.product((4, 3), range(3)):
            square[high - 3 + i] += square[high] * factors[i]
        power = [term % modulus for term in square[:3]]


def braces(words: Iterable[int]) -> str:
    return "{" + ", ".join(f"{word:#010x}" for word in words) + "}"


def write(name: str, meaning: str, rows: Iterable[str]) -> None:
    heading = f"// {meaning} src/math/random/write_jumps.py writes this file.\n"
    (FOLDER / name).write_text(heading + "".join(f"{row},\n" for row in rows))


if __name__ == "__main__":
    write("xorwow_offsets.def", "Row 15 p + d - 1 jumps d 16^p 2^8 steps.", xorwow_jumps(8, 14))
    write(
        "xorwow_subsequences.def", "Row 15 p + d - 1 jumps d 16^p 2^67 steps.", xorwow_jumps(67, 16)
    )
    first = mrg_jumps([-810728, 1403580, 0], 2**32 - 209)
    second = mrg_jumps([-1370589, 0, 527612], 2**32 - 22853)
    pairs = (f"{{{one}, {other}}}" for one, other in zip(first, second, strict=True))
    write("mrg32k3a_jumps.def", "Row p jumps 2^p steps.", pairs)
