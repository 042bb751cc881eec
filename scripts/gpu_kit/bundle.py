"""Copies programs into the kit, with what they need that a bare host lacks."""

import re
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

# The C and C++ runtimes and the GPU's driver are the host's, and Weft's own are installed.
NOT_BUNDLED = re.compile(
    r"ld-linux|lib(c|m|dl|rt|pthread|util|resolv|stdc\+\+|gcc_s|cuda)\.so|libnvidia|libweft"
)
# Open MPI's components for networks and for OpenSHMEM, which would bring their large libraries.
UNWANTED_COMPONENT = re.compile(r"ofi|psm|openib|ucx|romio|sshmem|spml|memheap|scoll|dbg|netlink")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def is_elf(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if is_elf(source):
        subprocess.run(["strip", "--strip-unneeded", source, "-o", target], check=True)
    else:
        shutil.copy(source, target)


def libraries_of(program: Path) -> dict[str, Path]:
    """Those to bundle, by soname, whether it needs them itself or through others."""
    listing = subprocess.run(["ldd", program], capture_output=True, text=True, check=False).stdout
    found = re.findall(r"(\S+) => (/.*) \(0x", listing)
    return {name: Path(path) for name, path in found if not NOT_BUNDLED.match(name)}


def system_library(soname: str) -> Path:
    found = re.search(rf"\s{re.escape(soname)} .*=> (.*)", output_of("/sbin/ldconfig", "-p"))
    if found is None:
        raise SystemExit(f"The kit needs {soname}, which is not installed.")
    return Path(found[1])


def copy_libraries(libraries: dict[str, Path], folder: Path) -> None:
    for name, path in libraries.items():
        copy(path, folder / name)


def libraries_of_all(programs: Iterable[Path]) -> dict[str, Path]:
    return {name: path for each in programs for name, path in libraries_of(each).items()}


def has_open_mpi_4() -> bool:
    return all(shutil.which(program) for program in ("ompi_info", "orterun", "orted"))


def copy_open_mpi(prefix: Path, libraries: dict[str, Path]) -> None:
    """Copies the launcher, its components, UCX's and `libraries`, to where kit.py looks."""
    listing = output_of("ompi_info", "--path", "all", "--parsable")
    folders = {name: Path(path) for name, path in re.findall(r"path:(\w+):(.*)", listing)}
    programs = {
        prefix / "bin" / "mpirun": folders["bindir"] / "orterun",
        prefix / "bin" / "orted": folders["bindir"] / "orted",
    }
    for component in folders["pkglibdir"].glob("*.so"):
        if not UNWANTED_COMPONENT.search(component.name):
            programs[prefix / "lib" / "openmpi" / component.name] = component
    libraries = libraries | libraries_of_all(programs.values())
    for name, path in libraries.items():
        beside = path.resolve().parent
        if name.startswith("libpmix."):
            programs |= {prefix / "lib/pmix" / each.name: each for each in beside.glob("pmix/*.so")}
        if name.startswith("libuct."):
            modules = beside.glob("ucx/libuct_cma.so.?")
            programs |= {prefix / "lib/ucx" / each.name: each for each in modules}
    for target, source in programs.items():
        copy(source, target)
    copy_libraries(libraries, prefix / "lib")
    for text in folders["pkgdatadir"].glob("help-*.txt"):
        copy(text, prefix / "share" / "openmpi" / text.name)
