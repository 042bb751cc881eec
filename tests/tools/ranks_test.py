"""`weft info` and `weft bench comm` in a build with MPI. WEFT_PROGRAM is the command's path.

launch.sh runs this, so the environment keeps all traffic on loopback.
"""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

WEFT = Path(os.environ["WEFT_PROGRAM"]).resolve()
HAS_UCX = os.environ["HAS_UCX"] == "ON"
NETWORK = "ucx" if HAS_UCX else "mpi"
LAUNCHER = [os.environ["MPIEXEC"], "--oversubscribe", "--bind-to", "none"]
QUICK = ["bench", "comm", "--time=1ms", "--wait=sleep"]


class RanksTest(unittest.TestCase):
    def call(self, *command, status=0, **variables):
        environment = os.environ | {"WEFT_COMM_TRANSPORTS": "auto", **variables}
        done = subprocess.run(
            command, env=environment, capture_output=True, text=True, check=False, timeout=240
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def json_of(self, *command, **variables):
        return json.loads(self.call(*command, "--json", **variables).stdout)


class Info(RanksTest):
    def chosen(self, info):
        return {entry["name"]: entry["reason"] for entry in info["transports"] if entry["chosen"]}

    def test_one_rank_has_shared_memory_and_the_best_network(self):
        info = self.json_of(WEFT, "info")
        self.assertEqual(set(self.chosen(info)), {"shm", NETWORK})
        self.assertEqual(info["ranks"], 1)

    def test_a_choice_is_followed_and_given_as_the_reason(self):
        text = self.call(WEFT, "info", WEFT_COMM_TRANSPORTS="mpi").stdout
        self.assertRegex(text, r"shm +not chosen: WEFT_COMM_TRANSPORTS")
        self.assertRegex(text, r"mpi +chosen: plain MPI was asked for")

    def test_a_job_prints_once_with_a_route_to_each_rank(self):
        info = self.json_of(*LAUNCHER, "-n", "3", WEFT, "info")
        self.assertEqual([route["rank"] for route in info["routes"]], [0, 1, 2])
        self.assertRegex(info["routes"][2]["messages"], f"^{NETWORK}")
        self.assertRegex(info["routes"][2]["windows"], "^shm")

    @unittest.skipUnless(HAS_UCX, "Weft is built without UCX")
    def test_one_rank_that_cannot_use_ucx_moves_all_to_mpi(self):
        good = ["-n", "1", WEFT, "info", "--json"]
        info = self.json_of(*LAUNCHER, *good, ":", "-n", "1", "env", "UCX_TLS=none", WEFT, "info")
        self.assertIn("rank 1 cannot use UCX", self.chosen(info)["mpi"])

    def test_a_transport_that_is_named_and_cannot_be_used_is_explained(self):
        text = self.call(WEFT, "info", WEFT_COMM_TRANSPORTS="ucx", UCX_TLS="none").stdout
        self.assertRegex(text, "none +the ucx transport was asked for, but rank 0 cannot use UCX")
        self.assertIn("cpu:0", text)


class WithoutLibraries(RanksTest):
    def test_weft_still_runs_and_names_the_missing_one(self):
        prefix = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for pattern in ("bin/weft", "lib/libweft.so*", "lib/libweft-comm.so*", "*/*/weft-ranks"):
            for file in WEFT.parents[1].glob(pattern):
                copy = prefix / file.relative_to(WEFT.parents[1])
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file, copy)
        for file in prefix.glob("lib/libweft-comm.so*"):
            file.write_bytes(file.read_bytes().replace(b"libmpi", b"libnot"))

        self.assertRegex(self.call(prefix / "bin/weft", "info").stdout, r"libnot\S+ is missing")
        self.assertIn("is missing", self.call(prefix / "bin/weft", *QUICK, status=1).stderr)

    def test_nothing_but_the_communication_libraries_link_them(self):
        prefix = WEFT.parents[1]
        for file in (*prefix.glob("bin/*"), *prefix.glob("lib/libweft*.so")):
            links_them = any(name in self.call("ldd", file).stdout for name in ("libmpi", "libuc"))
            self.assertEqual(links_them, file.name in ("libweft-comm.so", "libweft-gslib.so"), file)


class Bench(RanksTest):
    def test_alone_it_starts_two_ranks_and_measures_each_operation(self):
        report = self.json_of(WEFT, *QUICK, "--sizes=8,20KiB")
        self.assertEqual(report["ranks"], 2)
        sized = ["mpi", "tagged", "active", "stream", "put", "notified-put", "get", "all-reduce"]
        self.assertEqual(
            {(row["operation"], row["bytes"]) for row in report["results"]},
            {(name, size) for name in sized for size in (8, 20480)}
            | {("atomic", 8), ("barrier", 0)},
        )
        for row in report["results"]:
            self.assertGreater(row["latency_us"], 0)
            self.assertAlmostEqual(
                row["bandwidth_mb_per_s"], row["messages_per_s"] * row["bytes"] / 1e6
            )

    def test_a_job_measures_its_first_and_last_ranks_with_threads(self):
        words = ["--threads=2", "--echo", "--sizes=0,9000", "--transports=mpi"]
        operations = "--operations=tagged,active,notified-put,atomic,barrier"
        text = self.call(*LAUNCHER, "-n", "3", WEFT, *QUICK, *words, operations).stdout
        self.assertEqual(text.count("Ranks 0 and 2 of 3\n  messages  mpi"), 1)
        self.assertRegex(text, r"\nnotified-put +sleep +2 +0 B +[\d.]+ +0.0 +\d+\n")
        self.assertRegex(text, r"\nbarrier +sleep +1 ")

    def test_polling_and_sleeping_are_both_measured_by_default(self):
        report = self.json_of(WEFT, "bench", "comm", "--time=1ms", "--operations=barrier")
        self.assertEqual([row["wait"] for row in report["results"]], ["poll", "sleep"])

    def test_a_job_of_one_rank_is_refused(self):
        done = self.call(*LAUNCHER, "-n", "1", WEFT, *QUICK, status=1)
        self.assertIn("takes two ranks or more", done.stderr)


if __name__ == "__main__":
    unittest.main()
