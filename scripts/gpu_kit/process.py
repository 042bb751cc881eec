"""Runs a program that may crash, hang or leave children behind."""

import contextlib
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Self

SECONDS_TO_END = 2


class Process:
    """Leaving its `with` ends it, and all that it has started."""

    def __init__(self, command: list[str], environment: dict[str, str], folder: Path) -> None:
        # With a pipe, a child that outlives the program would keep the reader waiting.
        self.output = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        self.deadline = 0.0
        self.child = subprocess.Popen(
            command,
            env=environment,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=self.output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        # A launcher needs the first signal to end its ranks. A process that is stuck in a driver
        # may outlast both.
        for number in (signal.SIGTERM, signal.SIGKILL):
            with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
                os.killpg(self.child.pid, number)
                self.child.wait(SECONDS_TO_END)
        self.output.close()

    def lines(self) -> Iterator[str]:
        """What it prints until it ends or `deadline` comes, which the caller may move meanwhile."""
        offset, rest = 0, b""
        while time.monotonic() < self.deadline:
            has_ended = self.child.poll() is not None
            chunk = os.pread(self.output.fileno(), 1 << 16, offset)
            offset += len(chunk)
            *whole, rest = (rest + chunk).split(b"\n")
            yield from (line.decode(errors="replace") + "\n" for line in whole)
            if not chunk:
                if has_ended:
                    break
                time.sleep(0.02)
        if rest:
            yield rest.decode(errors="replace") + "\n"

    def trouble(self) -> str | None:
        """What is wrong with the way it has ended, once its lines have been read."""
        status = self.child.poll()
        if status is None:
            return "timed out"
        if status < 0:
            return f"died of {signal.Signals(-status).name}"
        return f"exited with {status}" if status != 0 else None
