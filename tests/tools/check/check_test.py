"""`weft check` and the host's faults, as a user meets them."""

import json
import os
import pty
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

WEFT = os.environ["WEFT_PROGRAM"]
PROGRAMS = Path(os.environ["TEST_PROGRAMS"])
CUDA, OPENCL, SYCL = (str(PROGRAMS / f"{name}_scenarios") for name in ("cuda", "opencl", "sycl"))
MPIEXEC = shutil.which(os.environ.get("MPIEXEC", ""))
LAUNCHER = [str(MPIEXEC), "--oversubscribe", "--allow-run-as-root", "--bind-to", "none", "-n", "2"]

needs_keys = unittest.skipUnless(
    "ospke" in Path("/proc/cpuinfo").read_text().split(), "the processor has no protection keys"
)
needs_mpi = unittest.skipUnless(MPIEXEC, "Weft was built without MPI")


def line_of(program: str, mark: str) -> int:
    (source,) = Path(__file__).parent.glob(Path(program).name + ".*")
    lines = source.read_text().splitlines()
    return next(n for n, line in enumerate(lines, 1) if line.endswith(f"// here: {mark}"))


class CheckTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="weft tést ")))
        self.environment = os.environ | {"TMPDIR": str(self.folder)}

    def run_words(self, *words: str, status: int) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            words,
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def complaint(self, *words: str, status: int = 1) -> str:
        return self.run_words(WEFT, "check", *words, status=status).stderr

    def check(self, *words: str, status: int = 1) -> Any:
        return json.loads(
            self.run_words(WEFT, "check", "--json", "-", *words, status=status).stdout
        )

    def expect(self, program: str, scenario: str, *wanted: tuple[str, str]) -> Any:
        """Each of `wanted` is a kind and the mark of its line."""
        report = self.check(program, *scenario.split(), status=1 if wanted else 0)
        self.assertEqual((report["exit_status"], report["processes"]), (0, 1))
        self.assertCountEqual(
            [(fault["kind"], fault["line"]) for fault in report["faults"]],
            [(kind, line_of(program, mark)) for kind, mark in wanted],
        )
        return sorted(report["faults"], key=lambda fault: int(fault["line"]))


class Command(CheckTest):
    def test_a_clean_program_keeps_its_status_and_leaves_nothing(self) -> None:
        self.assertIn(
            "no faults found in 1 process", self.complaint(CUDA, "clean", "give_up", status=7)
        )
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_it_says_when_nothing_was_checked(self) -> None:
        self.assertIn("nothing was checked", self.complaint("true", status=0))

    def test_a_fault_is_shown_once_and_then_counted(self) -> None:
        text = self.complaint(CUDA, "double_free")
        place = f"cuda_scenarios.cu:{line_of(CUDA, 'second free')}"
        self.assertEqual(text.count("weft: double free on the host at"), 1, text)
        self.assertIn("device memory of 400 bytes from cudaMalloc at", text)
        self.assertIn(f"{place}, 3 times", text)

    def test_the_json_has_every_key(self) -> None:
        self.complaint("--json", "é.json", "--only", "memory,leaks", CUDA, "double_free")
        report = json.loads((self.folder / "é.json").read_text())
        (fault,) = report.pop("faults")
        wanted = {"version": 1, "command": [CUDA, "double_free"], "checks": ["memory", "leaks"]}
        self.assertEqual(report.pop("unrecorded_faults"), 0)
        self.assertEqual(report, wanted | {"processes": 1, "exit_status": 0, "signal": None})
        deed = ["operation", "kernel", "function", "file", "line", "work_item"]
        rest = ["allocation", "detail", "other", "rank"]
        self.assertEqual(list(fault), ["kind", "count", *deed, *rest])
        self.assertEqual(list(fault["other"]), deed)

    def test_json_on_standard_output_is_alone_there_and_always_valid(self) -> None:
        report = self.check("sh", "-c", "echo noise", '"\udcff', status=0)
        self.assertEqual(report["command"][-1], '"\ufffd')

    def test_checks_can_be_chosen(self) -> None:
        self.assertEqual(self.check("--skip", "leaks", CUDA, "leaks", status=0)["faults"], [])
        report = self.check("--only", "leaks", "--only=races", CUDA, "double_free", status=0)
        self.assertEqual(report["checks"], ["leaks", "races"])

    def test_the_status_for_a_fault_can_be_chosen(self) -> None:
        self.complaint("--exit-status", "42", CUDA, "double_free", status=42)
        self.complaint("--exit-status", "0", CUDA, "double_free", "give_up", status=7)

    def test_bad_words_are_refused_before_the_program_runs(self) -> None:
        for words, status, reason in [
            (["--only", "bounds"], 2, "a list of memory"),
            (["--skip", "all"], 2, "nothing to check"),
            (["--json", "no/such.json"], 1, "cannot write 'no/such.json'"),
            (["--device", "nvidia"], 1, "only on the CPU"),
        ]:
            self.assertIn(reason, self.complaint(*words, "touch", "ran", status=status))
        self.assertEqual(list(self.folder.iterdir()), [])
        self.assertIn("name a program", self.complaint(status=2))
        self.assertIn("cannot run 'no such'", self.complaint("no such", status=127))

    def test_the_json_replaces_no_program_and_needs_one_that_starts(self) -> None:
        for text, program, status in [("#!/bin/sh\n", "true", 1), ("precious", "no such", 127)]:
            (self.folder / "app").write_text(text)
            self.complaint("--json", "./app", program, status=status)
            self.assertEqual((self.folder / "app").read_text(), text)

    def test_each_task_of_slurm_has_its_own_json(self) -> None:
        self.environment |= {"SLURM_PROCID": "1", "SLURM_STEP_NUM_TASKS": "2"}
        self.complaint("--json", "f.json", "true", status=0)
        self.assertTrue((self.folder / "f.1.json").exists())

    def test_it_says_when_ranks_are_out_of_its_sight(self) -> None:
        rank = ["env", "PMI_RANK=0", "PMI_SIZE=4"]
        self.assertIn("The job had 4 ranks", self.complaint(*rank, CUDA, "clean", status=0))
        self.assertNotIn(
            "ranks", self.run_words(*rank, WEFT, "check", CUDA, "clean", status=0).stderr
        )

    def test_a_program_that_deletes_the_findings_is_not_called_clean(self) -> None:
        script = 'rm -r "$WEFT_CHECK_DIR"; sleep 0.1; touch ended'
        self.assertIn("faults may have been missed", self.complaint("sh", "-c", script))
        self.assertTrue((self.folder / "ended").exists())

    def test_a_fault_that_cannot_be_recorded_still_fails_the_run(self) -> None:
        report = self.check("sh", "-c", 'trap "" XFSZ; ulimit -f 0; exec "$0" double_free', CUDA)
        self.assertEqual((report["faults"], report["unrecorded_faults"]), ([], 1))

    def test_a_terminal_that_hangs_up_ends_the_program(self) -> None:
        ours, theirs = pty.openpty()
        words = ["setsid", "--ctty", WEFT, "check", "sh", "-c", "echo ready; exec sleep 60"]
        with subprocess.Popen(words, stdin=theirs, stdout=subprocess.PIPE) as run:
            assert run.stdout
            run.stdout.readline()
            os.close(ours)
        os.close(theirs)
        self.assertEqual(run.returncode, -signal.SIGHUP)

    def test_counts_survive_a_sudden_end(self) -> None:
        for end, number in [("vanish", None), ("crash", signal.SIGSEGV)]:
            if number and os.environ.get("SANITIZERS"):
                continue  # The sanitizer would turn the signal into a status.
            report = self.check(CUDA, "double_free", end)
            self.assertEqual((report["faults"][0]["count"], report["signal"]), (3, number))

    def test_a_fault_shows_while_the_program_hangs_and_a_signal_reaches_it(self) -> None:
        words = [WEFT, "check", CUDA, "double_free", "hang"]
        with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as run:
            assert run.stderr
            self.assertIn("double free", run.stderr.readline())
            run.terminate()
            self.assertIn("cut short by signal 15", run.stderr.read())
        self.assertEqual(run.returncode, 1)

    def test_it_dies_as_a_program_without_faults_did(self) -> None:
        self.complaint("sh", "-c", "kill -TERM $$", status=-signal.SIGTERM)

    def test_the_findings_of_all_processes_are_added_up(self) -> None:
        report = self.check("sh", "-c", '"$0" double_free 2>&-; "$0" double_free', CUDA)
        self.assertEqual((report["processes"], report["faults"][0]["count"]), (2, 6))

    def test_a_forked_child_has_its_own_counts_and_none_of_its_parents_leaks(self) -> None:
        if "thread" in os.environ.get("SANITIZERS", ""):
            self.skipTest("TSan does not let a forked child start threads")
        report = self.check(CUDA, "double_free", "leaks", "fork_and_go_on", "double_free")
        counts = sorted((fault["kind"], fault["count"]) for fault in report["faults"])
        self.assertEqual(counts, [("double_free", 9), ("leak", 1), ("leak", 3)])

    def test_the_setting_alone_writes_to_standard_error(self) -> None:
        done = self.run_words("env", "WEFT_CHECK=all", CUDA, "double_free", status=0)
        self.assertEqual(done.stderr.count("weft: double free"), 1, done.stderr)

    @needs_mpi
    def test_ranks_are_checked_from_outside_the_launcher_or_inside(self) -> None:
        self.environment = dict(os.environ)
        (fault,) = self.check(*LAUNCHER, CUDA, "double_free")["faults"]
        self.assertEqual(fault["count"], 6)
        inside = [WEFT, "check", "--exit-status", "0", "--json", "f.json", CUDA, "double_free"]
        self.run_words(*LAUNCHER, *inside, status=0)
        for rank in range(2):
            report = json.loads((self.folder / f"f.{rank}.json").read_text())
            self.assertEqual(report["faults"][0]["rank"], rank)


class Cuda(CheckTest):
    def test_kernels_may_use_every_kind_of_memory(self) -> None:
        self.expect(CUDA, "clean mapped")

    def test_a_double_free_names_the_first(self) -> None:
        (fault,) = self.expect(CUDA, "double_free", ("double_free", "second free"))
        self.assertEqual(fault["other"]["line"], line_of(CUDA, "first free"))
        self.expect(CUDA, "double_free_in_stream", ("double_free", "second free in stream"))

    def test_an_invalid_free_is_not_a_leak_as_well(self) -> None:
        marks = ["free of the middle", "free of the stack", "free of the wrong kind"]
        self.expect(CUDA, "invalid_frees", *(("invalid_free", mark) for mark in marks))

    def test_refused_copies_are_faults(self) -> None:
        long = [("out_of_bounds", f"long {what}") for what in ("copy", "fill", "copy to symbol")]
        self.expect(CUDA, "bad_copies", *long, ("use_after_free", "late copy"))

    def test_a_free_node_frees_in_its_turn(self) -> None:
        (fault,) = self.check(CUDA, "copy_after_free_node")["faults"]
        self.assertEqual(fault["kind"], "use_after_free")
        self.assertIn(f":{line_of(CUDA, 'graph allocation')}", fault["allocation"])

    def test_leaks_are_grouped_by_line(self) -> None:
        faults = self.expect(CUDA, "leaks", ("leak", "allocation"), ("leak", "driver allocation"))
        self.assertEqual([fault["count"] for fault in faults], [3, 1])
        self.assertIn("cuMemAlloc", faults[1]["operation"])

    def test_a_reset_and_a_static_destructor_both_free(self) -> None:
        self.expect(CUDA, "leaks reset free_in_static_destructor")

    def test_a_program_that_gives_up_need_not_free(self) -> None:
        self.assertEqual(self.check(CUDA, "leaks", "give_up", status=7)["faults"], [])

    @needs_keys
    def test_the_host_goes_on_after_touching_device_memory(self) -> None:
        kind = "host_access_to_device"
        faults = self.expect(CUDA, "host_accesses", (kind, "host write"), (kind, "host read"))
        self.assertEqual([fault["operation"] for fault in faults], ["write", "read"])

    @needs_keys
    def test_the_host_may_not_touch_freed_memory(self) -> None:
        self.expect(CUDA, "host_use_after_free", ("use_after_free", "host write after free"))


class OpenCl(CheckTest):
    def test_kernels_may_use_every_kind_of_buffer(self) -> None:
        self.expect(OPENCL, "clean")

    def test_a_release_too_many_is_a_double_free(self) -> None:
        self.expect(OPENCL, "double_release", ("double_free", "second release"))

    def test_refused_commands_are_faults(self) -> None:
        late = [("use_after_free", mark) for mark in ("late read", "late launch")]
        self.expect(OPENCL, "bad_commands", ("out_of_bounds", "long write"), *late)

    def test_a_buffer_leaks_even_if_it_was_never_used(self) -> None:
        self.expect(OPENCL, "leaks", ("leak", "buffer"))

    def test_shared_virtual_memory_must_be_freed_once(self) -> None:
        self.expect(OPENCL, "shared_memory", ("double_free", "second free"), ("leak", "forgotten"))


class Sycl(CheckTest):
    def test_kernels_may_use_all_but_the_systems_memory(self) -> None:
        self.expect(SYCL, "clean has_no_system_memory")

    def test_bad_calls_are_found_outside_the_headers(self) -> None:
        self.expect(
            SYCL,
            "bad_calls",
            ("out_of_bounds", "long fill"),
            ("use_after_free", "late copy"),
            ("double_free", "second free"),
        )

    def test_memory_and_buffers_leak(self) -> None:
        # In a sanitised build, LeakSanitizer would fail the program for these same leaks.
        self.environment["LSAN_OPTIONS"] = "detect_leaks=0"
        self.expect(SYCL, "leaks", ("leak", "allocation"), ("leak", "buffer"))

    @needs_keys
    def test_the_host_may_not_touch_device_memory(self) -> None:
        self.expect(SYCL, "host_access", ("host_access_to_device", "host write"))


if __name__ == "__main__":
    unittest.main()
