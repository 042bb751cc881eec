"""A real capture, by a session daemon that has a home folder of its own."""

import os
import pwd
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from traced import OPENCL, WEFT

LIBRARIES = WEFT.parents[1] / "lib"
SKIPPED = 77
# Root's daemon would be the whole system's, whatever its home.
USER = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())


def start(home: Path, *command: str | Path, **variables: str) -> "subprocess.Popen[str]":
    own = {"HOME": str(home), "LTTNG_HOME": str(home), "WEFT_CACHE_DIR": str(home / "cache")}
    is_root = os.geteuid() == 0
    return subprocess.Popen(
        command,
        cwd=home,
        env=os.environ | own | variables,
        user=USER.pw_uid if is_root else None,
        group=USER.pw_gid if is_root else None,
        extra_groups=[] if is_root else None,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


class Lttng(unittest.TestCase):
    def setUp(self) -> None:
        # A socket's path must be short.
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory(dir="/tmp")))
        shutil.chown(self.home, USER.pw_uid)

    def output_of(self, *command: str | Path, **variables: str) -> str:
        process = start(self.home, *command, **variables)
        output = process.communicate()[0]
        self.assertEqual(process.returncode, 0, output)
        return output

    def lttng(self, *words: str | Path) -> None:
        self.output_of("lttng", "--no-sessiond", *words)

    def start_daemon(self) -> None:
        daemon = start(self.home, "lttng-sessiond", "--no-kernel")
        self.addCleanup(daemon.communicate)
        self.addCleanup(daemon.send_signal, signal.SIGTERM)
        while daemon.poll() is None:
            probe = start(self.home, "lttng", "--no-sessiond", "list")
            probe.communicate()
            if probe.returncode == 0:
                return
        self.skipTest(f"no session daemon starts here: {daemon.communicate()[0]}")

    def loads_lttng(self, **variables: str) -> bool:
        return "liblttng-ust" in self.output_of(OPENCL, LD_DEBUG="files", **variables)

    def test_without_a_daemon_lttng_is_loaded_only_on_request(self) -> None:
        self.assertFalse(self.loads_lttng())
        self.assertTrue(self.loads_lttng(WEFT_LTTNG="on"))

    def test_a_session_captures_calls_builds_and_commands_with_no_setting(self) -> None:
        self.start_daemon()
        self.assertFalse(self.loads_lttng(), "an idle daemon should cost nothing")
        self.lttng("create", "weft", "--output", self.home / "capture")
        self.lttng("enable-event", "--userspace", "weft:*")
        self.lttng("add-context", "--userspace", "--type", "vpid")
        self.lttng("start")
        self.assertEqual(self.output_of(OPENCL, "fork"), "42\n")
        self.assertFalse(self.loads_lttng(WEFT_LTTNG="off"))
        self.lttng("destroy")

        capture = self.output_of("babeltrace2", self.home / "capture")
        self.assertRegex(capture, r'weft:build: .*twice", origin = "cache"')
        [(parent, command)] = re.findall(
            r'weft:command_queued: .*vpid = (\d+).* id = (\w+), kind = "kernel".* name = "twice".*'
            r" groups = \[ \[0\] = 16, ",
            capture,
        )
        self.assertRegex(capture, rf'weft:command_ended: .* id = {command}, .*"succeeded"')
        self.assertEqual(capture.count("weft:call_began"), capture.count("weft:call_ended"))
        [child] = re.findall(r'weft:call_began: .*vpid = (\d+).*"clRetainContext"', capture)
        self.assertNotEqual(child, parent)


def obstacle() -> str | None:
    if not (LIBRARIES / "weft/libweft-lttng.so").exists():
        return "Weft was built without LTTng's headers"
    for tool in ("lttng", "lttng-sessiond", "babeltrace2"):
        if shutil.which(tool) is None:
            return f"{tool} is not installed"
    if Path("/var/run/lttng/lttng-ust-sock-8").exists():
        return "the system's session daemon is running, and these programs would register with it"
    probe = start(Path("/"), "test", "-x", OPENCL)
    probe.communicate()
    return f"the user {USER.pw_name} cannot read the build" if probe.returncode != 0 else None


if __name__ == "__main__":
    if reason := obstacle():
        print(f"Skipped: {reason}.")
        sys.exit(SKIPPED)
    unittest.main()
