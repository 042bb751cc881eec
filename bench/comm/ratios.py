#!/usr/bin/env python3
"""Compares Weft's communication with MPI and with ucx_perftest, between two ranks of this machine.

Each round measures everything once, Weft and its rivals in turn. Times are medians of the rounds.
A ratio is the median of the rounds' own ratios, since a shared machine changes its speed.
All ranks poll, each on a core of its own. Exits 1 if a ratio misses its aim.
"""

import argparse
import csv
import json
import os
import shutil
import socket
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

KIB = 1024
SECONDS = 0.1  # For each figure.
IN_FLIGHT = 32  # As in `weft bench comm`.
Variables = tuple[tuple[str, str], ...]

TCP: Variables = (("UCX_TLS", "tcp"), ("UCX_NET_DEVICES", "lo"))
SHARED_MEMORY: Variables = (("UCX_TLS", "sm,self,tcp"), ("UCX_NET_DEVICES", "lo"))
OB1: Variables = (("OMPI_MCA_pml", "ob1"),)
PML_UCX: Variables = (
    *SHARED_MEMORY,
    ("OMPI_MCA_pml", "ucx"),
    ("OMPI_MCA_pml_ucx_tls", "any"),
    ("OMPI_MCA_pml_ucx_devices", "any"),
)

# A put that its target hears of is what ucp_put_lat times.
LATENCY_TESTS = {
    "tagged": "tag_lat",
    "active": "ucp_am_lat",
    "stream": "stream_lat",
    "notified-put": "ucp_put_lat",
}
ROUND_TRIP_TESTS = {"get": "ucp_get", "atomic": "ucp_fadd"}
BANDWIDTH_TESTS = {
    "tagged": "tag_bw",
    "active": "ucp_am_bw",
    "stream": "stream_bw",
    "put": "ucp_put_bw",
    "get": "ucp_get",
}


@dataclass(frozen=True)
class Contest:
    """Each side gives microseconds for one operation."""

    name: str
    weft: Callable[[], float]
    rivals: dict[str, Callable[[], float]]
    aim: float | None  # The most that Weft may take, as a part of the best rival's time.


def output_of(command: Iterable[object], variables: Variables) -> str:
    words = list(map(str, command))
    environment = os.environ | dict(variables)
    return subprocess.run(
        words, env=environment, capture_output=True, text=True, timeout=300, check=True
    ).stdout


def bench(weft: Path, variables: Variables, *words: str) -> list[dict[str, float | str]]:
    command = [weft, "bench", "comm", "--json", "--wait=poll", f"--time={SECONDS}", *words]
    results: list[dict[str, float | str]] = json.loads(output_of(command, variables))["results"]
    return results


@dataclass(frozen=True)
class Launch:
    weft: Path
    variables: Variables
    words: tuple[str, ...] = ()

    def figure(self, key: str, operation: str, size: int) -> float:
        words = (f"--operations={operation}", f"--sizes={size}", *self.words)
        [row] = bench(self.weft, self.variables, *words)
        return float(row[key])

    def latency(self, operation: str, size: int) -> float:
        return self.figure("latency_us", operation, size)

    def interval(self, operation: str, size: int) -> float:
        return 1e6 / self.figure("messages_per_s", operation, size)


def run_perftest(variables: Variables, words: list[str], count: int) -> dict[str, str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    first, *_, last = sorted(os.sched_getaffinity(0))
    common = ["ucx_perftest", "-p", str(port), "-c"]
    client = [*common, first, "127.0.0.1", "-f", "-v", "-n", count, "-w", count // 4 + 1, *words]
    environment = os.environ | dict(variables)
    with subprocess.Popen(
        [*common, str(last)], env=environment, stdout=subprocess.DEVNULL
    ) as server:
        try:
            while f":{port:04X} 00000000:0000 0A" not in Path("/proc/net/tcp").read_text():
                if server.poll() is not None:
                    sys.exit("ucx_perftest's server did not start")
                time.sleep(0.01)
            lines = output_of(client, variables).splitlines()
        finally:
            server.kill()
    return next(csv.DictReader(line for line in lines if "," in line and line[0] != "["))


def perftest_words(test: str, size: int, in_flight: int) -> list[str]:
    return ["-t", test, "-s", str(size), "-O", str(in_flight)]


@cache
def perftest_count(variables: Variables, test: str, size: int, in_flight: int) -> int:
    trial = run_perftest(variables, perftest_words(test, size, in_flight), 100)
    return min(max(int(SECONDS * 1e6 / float(trial["overall_lat"])), 100), 1_000_000)


def perftest(variables: Variables, test: str, size: int, in_flight: int = 1) -> float:
    count = perftest_count(variables, test, size, in_flight)
    row = run_perftest(variables, perftest_words(test, size, in_flight), count)
    return float(row["overall_lat"])  # A mean, as Weft's figures are.


def size_name(size: int) -> str:
    return f"{size // KIB} KiB" if size >= KIB else f"{size} B"


def against_mpi(weft: Path) -> Iterable[Contest]:
    aims = {8: 1.0, 8 * KIB: 0.5}
    for words in ((), ("--echo",)):
        ours = Launch(weft, SHARED_MEMORY, ("--transports=auto", *words))
        paths = {"MPI ob1": OB1, "MPI ucx": PML_UCX}
        for size, aim in aims.items():
            yield Contest(
                f"shm latency, notified-put, {size_name(size)}{', echo' if words else ''}",
                partial(ours.latency, "notified-put", size),
                {
                    name: partial(Launch(weft, path, words).latency, "mpi", size)
                    for name, path in paths.items()
                },
                None if words else aim,
            )


def against_perftest(weft: Path) -> Iterable[Contest]:
    small = Launch(weft, TCP, ("--transports=ucx",))
    for operation, test in (LATENCY_TESTS | ROUND_TRIP_TESTS).items():
        for size in (8,) if operation == "atomic" else (8, 8 * KIB):
            rivals: dict[str, Callable[[], float]] = {test: partial(perftest, TCP, test, size)}
            if operation in ROUND_TRIP_TESTS:
                # The target of those tests may nap, so two messages are often the harder bar.
                rivals["two messages"] = partial(there_and_back, size)
            name = f"tcp latency, {operation}, {size_name(size)}"
            yield Contest(name, partial(small.latency, operation, size), rivals, 1.2)

    for path, variables, transports in (("tcp", TCP, "ucx"), ("shm", SHARED_MEMORY, "shm,ucx")):
        large = Launch(weft, variables, (f"--transports={transports}",))
        for operation, test in BANDWIDTH_TESTS.items():
            for size in (64 * KIB, KIB * KIB):
                yield Contest(
                    f"{path} bandwidth, {operation}, {size_name(size)}",
                    partial(large.interval, operation, size),
                    {test: partial(perftest, variables, test, size, IN_FLIGHT)},
                    1.2,
                )


def there_and_back(size: int) -> float:
    return perftest(TCP, "ucp_am_lat", 8) + perftest(TCP, "ucp_am_lat", size)


def run_round(contest: Contest, is_reversed: bool) -> dict[str, float]:
    sides = [("Weft", contest.weft), *contest.rivals.items()]
    return {side: measure() for side, measure in (reversed(sides) if is_reversed else sides)}


def hold(contests: list[Contest], rounds: int) -> bool:
    results: dict[str, list[dict[str, float]]] = defaultdict(list)
    for number in range(rounds):
        print(f"Round {number + 1} of {rounds}", file=sys.stderr, flush=True)
        for contest in contests:
            try:
                results[contest.name].append(run_round(contest, number % 2 == 1))
            except subprocess.SubprocessError as error:
                said = getattr(error, "stderr", "")
                print(f"{contest.name} failed: {error}\n{said}", file=sys.stderr)

    print(f"{'':<40} {'Weft (us)':>10} {'best rival (us)':>16} {'':<13} {'ratio':>6} {'aim':>5}")
    verdicts = [report(contest, results[contest.name]) for contest in contests]
    return all(verdicts)


def report(contest: Contest, rounds: list[dict[str, float]]) -> bool:
    if not rounds:
        print(f"{contest.name:<40} not measured")
        return False
    medians = {side: statistics.median(times[side] for times in rounds) for side in rounds[0]}
    rival = min(contest.rivals, key=medians.__getitem__)
    ratio = statistics.median(times["Weft"] / times[rival] for times in rounds)
    is_met = contest.aim is None or ratio <= contest.aim
    print(
        f"{contest.name:<40} {medians['Weft']:>10.3f} {medians[rival]:>16.3f} {rival:<13}",
        f"{ratio:>6.2f} {contest.aim or '':>5}{'' if is_met else '  missed'}",
    )
    return is_met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="Weft's build folder or installation")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--only", default="", help="only the lines whose names hold this text")
    options = parser.parse_args()
    weft = options.prefix / "bin/weft"

    transports = json.loads(output_of([weft, "info", "--json"], SHARED_MEMORY))["transports"]
    chosen = {transport["name"] for transport in transports if transport["chosen"]}
    if not chosen:
        print(f"Communication is not measured: {transports[0]['reason']}.")
        return 0
    if len(os.sched_getaffinity(0)) < 2:
        print("Communication is not measured: two ranks that poll need two cores.")
        return 0
    contests = list(against_mpi(weft))
    if "ucx" in chosen and shutil.which("ucx_perftest"):
        contests += against_perftest(weft)
    else:
        print("Without UCX and its ucx_perftest, only MPI is compared with.")
    contests = [contest for contest in contests if options.only in contest.name]
    return 0 if hold(contests, options.rounds) else 1


if __name__ == "__main__":
    sys.exit(main())
