"""The parts of the kit that measure. Each returns whether all its programs got right results."""

import json
import os
import statistics
import sys

from kit import CORES, MPI, ROOT, Kit

BUILT = ROOT / "bench/built"


def succeeded(kit: Kit, name: str, text: str, trouble: str | None) -> bool:
    if trouble:
        kit.say(f"{name} {trouble}: {' '.join(text.split())[-400:]}")
    return trouble is None


def counts_from(least: int) -> list[int]:
    """Powers of two, and all the cores."""
    powers = [2**power for power in range(CORES.bit_length())]
    return sorted({count for count in (least, *powers, CORES) if count >= least})


def say_table(kit: Kit, title: str, columns: dict[str, dict[str, float]]) -> None:
    kit.say(f"{title:<32}" + "".join(f"{heading:>10}" for heading in columns))
    for row in dict.fromkeys(row for figures in columns.values() for row in figures):
        cells = (f"{each[row]:.4g}" if row in each else "-" for each in columns.values())
        kit.say(f"{row:<32}" + "".join(f"{cell:>10}" for cell in cells))


def clbench(kit: Kit, group: str, **variables: str) -> tuple[dict[str, float], bool]:
    """The milliseconds of the cases in a group."""
    listing, _ = kit.run(BUILT / "clbench", "--list")
    cases = [line.split("\t")[0] for line in listing.splitlines() if line.endswith(f"\t{group}")]
    text, trouble = kit.run(BUILT / "clbench", *cases, seconds=90, **variables)
    rows = (line.split("\t") for line in text.splitlines() if "\tOK\t" in line)
    return {row[0]: float(row[3]) for row in rows}, succeeded(kit, "clbench", text, trouble)


def against_nvidia(kit: Kit) -> bool:
    if not kit.on_cpu and not (BUILT / "nvidia").exists():
        # The host's compilers must not find the kit's libraries.
        own_path = os.environ.get("LD_LIBRARY_PATH", "")
        make = ["env", "make", "-j", "-C", ROOT / "bench/gpu", f"OUT={BUILT}", "nvidia"]
        succeeded(kit, "Building with nvcc", *kit.run(*make, LD_LIBRARY_PATH=own_path))
    flags = ["--cpu"] if kit.on_cpu else []
    text, trouble = kit.run(
        sys.executable, ROOT / "bench/gpu/against_nvidia.py", BUILT, *flags, seconds=300
    )
    print(text, end="")
    is_right = succeeded(kit, "against_nvidia.py", "", trouble)
    overheads, are_right = clbench(kit, "overhead")
    say_table(kit, "OpenCL overhead", {"ms": overheads})
    return is_right and are_right


def scaling(kit: Kit) -> bool:
    runs = {
        count: clbench(kit, "kernel", WEFT_DEVICE="cpu", WEFT_CPU_THREADS=str(count))
        for count in counts_from(1)
    }
    alone = runs[1][0]
    columns = {"1, ms": alone}
    for count, (times, _) in runs.items():
        if count > 1 and (gains := {row: alone[row] / times[row] for row in alone if row in times}):
            mean = statistics.geometric_mean(gains.values())
            columns[str(count)] = gains | {"geometric mean": mean}
    say_table(kit, "speed-up, by threads of the CPU", columns)
    return all(is_right for _, is_right in runs.values())


def on_ranks(kit: Kit, count: int, name: str, *command: object) -> str | None:
    """What a program prints, or None if it fails. These work in the host's memory."""
    binding = "hwthread" if count <= CORES else "none"
    launch = [MPI / "bin/mpirun", "--use-hwthread-cpus", "--oversubscribe", "--bind-to", binding]
    text, trouble = kit.run(*launch, "--map-by", "core", "-n", count, *command, WEFT_DEVICE="cpu")
    return text if succeeded(kit, f"{name} on {count} ranks", text, trouble) else None


def ranks(kit: Kit) -> bool:
    meshes = ["--order", "7,3", "--elements", "8,512", "--method", "auto", "--seconds", "0.1"]
    operations = ["--operations", "mpi,tagged,notified-put,barrier,all-reduce", "--wait", "poll"]
    comm = [ROOT / "weft/bin/weft", "bench", "comm", *operations, "--sizes", "8,1MiB", "--json"]
    columns: dict[str, dict[str, float]] = {}
    is_right = True
    for count in counts_from(2):
        figures = columns.setdefault(str(count), {})
        table = on_ranks(kit, count, "gsbench", BUILT / "gsbench", *meshes, "--call", "gs")
        for row in (line.split("\t") for line in (table or "").splitlines() if line.endswith("ok")):
            figures[f"gs order {row[1]}, {row[2]} {row[3]}"] = float(row[8])
        text = on_ranks(kit, count, "weft bench comm", *comm)
        if text:
            for result in json.JSONDecoder().raw_decode(text, text.index("{"))[0]["results"]:
                figures[f"{result['operation']}, {result['bytes']} B"] = result["latency_us"]
        is_right &= table is not None and text is not None
    say_table(kit, "microseconds, by ranks", columns)
    return is_right
