"""Tells the results of the tests in a few thousand characters."""

import re
from collections import Counter

from suite import NOT_RUN, PASSED, SKIPPED, Result

MOST_CHARACTERS = 7000
# For what one failure printed. The more failures there are, the less each gets.
EXCERPT_SIZES = (700, 400, 250, 150, 80, 0)

NOISE = re.compile(
    r"^(\| )?(\[[ =-]*(RUN|OK|FAILED|PASSED)?[ =-]*\]|Note: Google Test|Running main|-----|"
    r"Expected equality of these values:|Primary job|a non-zero exit code|mpirun detected|$)"
)


def is_failure(result: Result) -> bool:
    return result.verdict not in (PASSED, SKIPPED, NOT_RUN)


def excerpt(text: str) -> str:
    """What it printed, on one line, without GoogleTest's frame or the folders of sources."""
    lines = [line.removeprefix("| ") for line in text.splitlines() if not NOISE.match(line)]
    joined = re.sub(r"(/[^/\s]+)+/(?=\w+\.(cpp|hpp|cu|cuh):)", "", " ".join(lines))
    return " ".join(joined.replace(": Failure", ":").split())


def describe(failures: list[Result], size: int) -> list[str]:
    """Failures that say the same are told together."""
    alike: dict[str, list[str]] = {}
    for failure in failures:
        said = f"{failure.verdict}: {excerpt(failure.text)[:size]}".removesuffix(": ")
        alike.setdefault(said, []).append(failure.name)
    return [
        "".join(f"* {name}\n" for name in names[:4])
        + (f"* and {len(names) - 4} more\n" if len(names) > 4 else "")
        + f"    {said}"
        for said, names in alike.items()
    ]


def tally(results: list[Result]) -> str:
    counts = Counter("FAILED" if is_failure(each) else each.verdict for each in results)
    return ", ".join(f"{count} {verdict}" for verdict, count in sorted(counts.items()))


def summarise(results: list[Result]) -> str:
    groups: dict[str, list[Result]] = {}
    for result in results:
        groups.setdefault(re.split("[/.]", result.test)[0], []).append(result)
    lines = [f"{name:<24} {tally(group)}" for name, group in groups.items()]
    slowest = sorted(results, key=lambda result: -result.seconds)[:3]
    lines.append("slowest: " + ", ".join(f"{each.name} {each.seconds:.0f} s" for each in slowest))
    lines.append(f"in all: {tally(results) or 'no test matches'}")
    failures = list(filter(is_failure, results))
    room = MOST_CHARACTERS - len("\n".join(lines))
    for size in EXCERPT_SIZES:
        details = "\n".join(describe(failures, size))
        if len(details) <= room:
            break
    return "\n".join([details[:room], *lines]).strip()
