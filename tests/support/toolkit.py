import os
import shutil
from pathlib import Path


def find_toolkit():
    """The headers of NVIDIA's toolkit, or None."""
    homes = [os.environ.get("CUDA_HOME"), "/usr/local/cuda"]
    if nvcc := shutil.which("nvcc"):
        homes.append(Path(nvcc).resolve().parents[1])
    folders = (Path(home) / "include" for home in homes if home)
    return next((folder for folder in folders if (folder / "crt/host_defines.h").exists()), None)
