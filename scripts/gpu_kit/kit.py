"""An unpacked kit: the environment in which its programs run, their time, and their logs."""

import os
import shlex
import threading
import time
from pathlib import Path

from process import Process

ROOT = Path(__file__).resolve().parents[1]
MPI = ROOT / "mpi"
CORES = len(os.sched_getaffinity(0))


def in_front_of(variable: str, *folders: Path) -> dict[str, str]:
    return {variable: ":".join(filter(None, [*map(str, folders), os.environ.get(variable)]))}


def relocated_mpi() -> dict[str, str]:
    """Open MPI has its folders compiled in, and these take their places."""
    return {
        "MPIEXEC": str(MPI / "bin/mpirun"),
        "OPAL_PREFIX": str(MPI),
        "OPAL_BINDIR": str(MPI / "bin"),
        "OPAL_LIBDIR": str(MPI / "lib"),
        "OPAL_PKGLIBDIR": str(MPI / "lib/openmpi"),
        "OPAL_PKGDATADIR": str(MPI / "share/openmpi"),
        "OPAL_SYSCONFDIR": str(MPI / "etc"),
        "PMIX_MCA_mca_base_component_path": str(MPI / "lib/pmix"),
        "HWLOC_PLUGINS_PATH": str(MPI / "lib/hwloc"),
        "OMPI_MCA_plm": "isolated",  # The host may have no ssh.
        "OMPI_MCA_btl": "self,vader",
        "OMPI_MCA_oob_tcp_if_include": "lo",
        "OMPI_ALLOW_RUN_AS_ROOT": "1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        "UCX_NET_DEVICES": "lo",
    } | in_front_of("PATH", ROOT / "weft/bin", MPI / "bin")


class Kit:
    def __init__(self, logs: Path, scratch: Path) -> None:
        self.logs = logs
        self.scratch = scratch
        self.environment = os.environ | in_front_of("PATH", ROOT / "weft/bin")
        self.environment |= in_front_of(
            "LD_LIBRARY_PATH", ROOT / "weft/lib", ROOT / "lib", MPI / "lib"
        )
        self.environment |= {
            "OCL_ICD_VENDORS": f"{ROOT}/weft/etc/OpenCL/vendors/",
            "WEFT_CACHE_DIR": str(scratch / "cache"),
        }
        self.environment |= relocated_mpi() if MPI.exists() else {}
        self.lock = threading.Lock()
        self.begin("info", 60)

    @property
    def on_cpu(self) -> bool:
        return self.environment["WEFT_DEVICE"].startswith("cpu")

    def begin(self, part: str, seconds: float) -> None:
        """Starts a part, with a log of its own and a time by which all its programs must end."""
        self.log_file = self.logs / f"{part}.log"
        self.log_file.write_text("")
        self.deadline = time.monotonic() + seconds

    def is_out_of_time(self) -> bool:
        return time.monotonic() >= self.deadline

    def after(self, seconds: float) -> float:
        return min(time.monotonic() + seconds, self.deadline)

    def log(self, text: str) -> None:
        with self.lock, self.log_file.open("a") as file:
            file.write(text)

    def say(self, text: str) -> None:
        print(text, flush=True)
        self.log(text + "\n")

    def start(self, command: list[str], variables: dict[str, str], seconds: float) -> Process:
        process = Process(command, self.environment | variables, self.scratch)
        process.deadline = self.after(seconds)
        return process

    def run(self, *words: object, seconds: float = 60, **variables: str) -> tuple[str, str | None]:
        """Returns what a program printed, and what was wrong with its end."""
        if self.is_out_of_time():
            return "", "was not run, for lack of time"
        command = [str(word) for word in words]
        with self.start(command, variables, seconds) as process:
            text = "".join(process.lines())
            trouble = process.trouble()
        settings = [f"{name}={value}" for name, value in variables.items()]
        self.log(f"$ {shlex.join([*settings, *command])}\n{text}{trouble or ''}\n")
        return text, trouble
