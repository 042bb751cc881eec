"""Runs the system's tools on the programs of this folder, which are in WEFT_TEST_PROGRAMS."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import NoReturn

SOURCES = Path(__file__).parent
PROGRAMS = Path(os.environ["WEFT_TEST_PROGRAMS"])

Word = str | Path


def skip_all(reason: str) -> NoReturn:
    print("skipped:", reason)
    sys.exit(77)


def need(tool: str) -> None:
    if shutil.which(tool) is None:
        skip_all(f"{tool} is not installed")


def opencl(source: str, options: str = "") -> list[Word]:
    return [PROGRAMS / "opencl_host", source, options]


class ToolTest(unittest.TestCase):
    """Each test has a folder, a home and a kernel cache of its own."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="weft tést ")))

    def output_of(self, *command: Word, **variables: str) -> str:
        own = {"HOME": str(self.folder), "WEFT_CACHE_DIR": str(self.folder / "cache")}
        done = subprocess.run(
            command,
            cwd=self.folder,
            env={**os.environ, "DEBUGINFOD_URLS": "", **own, **variables},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=300,
            check=False,
        )
        self.assertEqual(done.returncode, 0, done.stdout)
        return done.stdout
