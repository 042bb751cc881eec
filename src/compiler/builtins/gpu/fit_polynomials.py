#!/usr/bin/env python3
"""Writes coefficients.h to standard output, and each fit's error to standard error.

It needs mpmath, and is no part of the build. Run clang-format on the result.

A fit is by weighted least squares at Chebyshev's nodes, which comes close to the least maximum
error. Coefficients are rounded one by one, and the later ones make up for the earlier ones.
"""

import sys

import mpmath as mp

mp.mp.dps = 100
NODES = 96


def rounded(x, bits, rounding="n"):
    return mp.fadd(x, 0, prec=bits, rounding=rounding)


def fit(function, weight, low, high, count, bits):
    nodes = [low + (high - low) * mp.sinpi((i + 0.5) / (2 * NODES)) ** 2 for i in range(NODES)]
    columns = [[weight(x) for x in nodes]]
    rest = [function(x) * w for x, w in zip(nodes, columns[0], strict=True)]
    while len(columns) < count:
        columns.append([c * x for c, x in zip(columns[-1], nodes, strict=True)])
    gram = mp.matrix([[mp.fdot(a, b) for a in columns] for b in columns])
    coefficients = []
    for k in range(count):
        best = mp.lu_solve(gram[k:, k:], [mp.fdot(c, rest) for c in columns[k:]])
        coefficients.append(rounded(best[0], bits))
        rest = [r - coefficients[-1] * c for r, c in zip(rest, columns[k], strict=True)]
    return coefficients, max(map(abs, rest))


def of_root(function):
    return lambda z: function(mp.sqrt(z))


def erfc_argument(t):
    return 3 * (1 + t) / (1 - t)


def inverse_erf(w):
    """The x at which -log(1 - erf(x)^2) is w."""
    return mp.erfinv(mp.sqrt(-mp.expm1(-w)))


def polynomials(is_float):
    """Name, function, weight of its error, interval, and terms for float and for double."""
    half_ln2 = mp.ln2 / 2 * 1.001
    eighth_turn = (mp.pi / 4 * 1.01) ** 2
    log_reach = (2 * (mp.sqrt(2) - 1) / (mp.sqrt(2) + 1) * 1.001) ** 2
    log_curve = of_root(lambda u: (2 * mp.atanh(u / 2) - u) / u**3)
    erfc_end = mp.mpf(10.5 if is_float else 27.5)
    gamma_slope = mp.euler**2 / 2 - mp.pi**2 / 12
    return [
        ("EXP", lambda r: (mp.expm1(r) - r) / r**2, abs, -half_ln2, half_ln2, 6, 11),
        ("LOG", log_curve, lambda z: z, 0, log_reach, 3, 7),
        (
            "LOG_TAIL",
            lambda z: (log_curve(z) - mp.mpf(1) / 12) / z,
            lambda z: z * z,
            0,
            log_reach,
            3,
            7,
        ),
        ("SIN", of_root(lambda r: (mp.sin(r) - r) / r**3), lambda z: z, 0, eighth_turn, 4, 7),
        ("COS", of_root(lambda r: (mp.cos(r) - 1) / r**2), lambda z: z, 0, eighth_turn, 4, 7),
        ("ASIN", of_root(lambda x: (mp.asin(x) - x) / x**3), lambda z: z, 0, 0.25, 5, 12),
        ("ATAN", of_root(lambda x: (mp.atan(x) - x) / x**3), lambda z: z, 0, 1, 9, 20),
        ("TANH", of_root(lambda x: (mp.tanh(x) - x) / x**3), lambda z: z, 0, 1, 7, 0),
        ("ERF_NEAR", of_root(lambda x: mp.erf(x) / x - 1), lambda z: 1, 0, 1, 7, 13),
        (
            "ERF_FAR",
            lambda d: mp.log(mp.erfc(1 + d), 2),
            lambda d: mp.erfc(1 + d) * mp.ln2,
            0,
            3 if is_float else 5,
            7,
            19,
        ),
        (
            "ERFC",
            lambda t: (1 + 2 * (a := erfc_argument(t))) * mp.exp(a * a) * mp.erfc(a) - 1,
            lambda t: 1,
            -1,
            (erfc_end - 3) / (erfc_end + 3),
            11,
            24,
        ),
        (
            "ERFINV_NEAR",
            lambda w: inverse_erf(w) / mp.sqrt(-mp.expm1(-w)) - 1,
            lambda w: 1,
            0,
            4,
            9,
            0,
        ),
        (
            "ERFINV_FAR",
            lambda d: inverse_erf((d + 0.25) ** -2) - 1 / (d + 0.25),
            lambda d: d + 0.25,
            -0.152,
            0.25,
            11,
            0,
        ),
        (
            "GAMMA",
            lambda f: (mp.rgamma(1 + f) - 1 - mp.euler * f - gamma_slope * f * f) / f**3,
            lambda f: f * f,
            -0.5,
            0.5,
            0,
            15,
        ),
    ]


def literal(x, is_float):
    digits, exponent = float(x).hex().split("p")
    return f"{digits.rstrip('0').rstrip('.')}p{exponent}{'f' if is_float else ''}"


def parts(x, count, bits, rounding="n"):
    first = rounded(x, bits, rounding)
    return [first] + (parts(x - first, count - 1, bits, rounding) if count > 1 else [])


def define(name, values):
    print(f"#define {name} {', '.join(values)}")


def write(is_float):
    bits, word = (24, 32) if is_float else (53, 64)
    for name, function, weight, low, high, *counts in polynomials(is_float):
        if count := counts[not is_float]:
            values, error = fit(function, weight, mp.mpf(low), mp.mpf(high), count, bits)
            print(f"{name}, {word} bits: {mp.nstr(error * 2**bits, 2)} ULP", file=sys.stderr)
            define(f"{name}_TERMS", [literal(value, is_float) for value in values])

    pairs = {
        "LN2": mp.ln2,
        "LN10": mp.ln10,
        "LOG2E": 1 / mp.ln2,
        "LOG10E": 1 / mp.ln10,
        "LOG10_OF_2": mp.log10(2),
        "HALF_PI": mp.pi / 2,
        "TWELFTH": mp.mpf(1) / 12,
    }
    if not is_float:
        pairs |= {"EULER": mp.euler, "GAMMA_SLOPE": mp.euler**2 / 2 - mp.pi**2 / 12}
    for name, value in pairs.items():
        high, low = (literal(part, is_float) for part in parts(value, 2, bits))
        print(f"#define {name} ((Pair){{{high}, {low}}})")
    define("HALF_PI_PARTS", [literal(part, is_float) for part in parts(mp.pi / 2, 3, bits, "d")])

    with mp.workprec(1400):
        words = [int(mp.ldexp(2 / mp.pi, word * i)) % 2**word for i in range(8 if is_float else 20)]
    define("TWO_OVER_PI_WORDS", [f"{value:#x}" for value in words])


print("// Written by fit_polynomials.py, which defines each polynomial. Lowest powers come first.")
print("\n#pragma once\n\n#if REAL_BITS == 32")
write(True)
print("#else")
write(False)
print("#endif")
