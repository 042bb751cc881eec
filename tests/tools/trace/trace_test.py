"""`weft trace` on one process, as a user meets it."""

import os
import signal
import unittest

from traced import OPENCL, WEFT, Timeline, TraceTest

OWN_DRIVER = WEFT.parents[1] / "lib/weft/driver"


class Events(TraceTest):
    def test_calls_and_commands_are_on_their_own_tracks_with_arrows_between(self) -> None:
        timeline = self.trace(OPENCL)
        self.assertEqual(self.printed, "42\n")
        self.assertEqual(self.files(), ["weft-trace.json"])
        [kernel] = timeline.named("twice")
        self.assertRegex(kernel.track, r"^cpu:0 queue \d+$")
        self.assertEqual(kernel.args, {"groups": [16, 1, 1], "group_shape": [64, 1, 1]})
        self.assertEqual(timeline.named("copy")[0].args, {"bytes": 4096})
        self.assertEqual(
            [(call.track, call.name, command.name) for call, command in timeline.arrows][:3],
            [
                ("main thread", "clEnqueueFillBuffer", "fill"),
                ("main thread", "clEnqueueNDRangeKernel", "twice"),
                ("main thread", "clEnqueueReadBuffer", "copy"),
            ],
        )
        self.assertRegex(self.said, r"\n  kernel +twice +1 +[\d.]+ .?s")
        self.assertRegex(self.said, r"\n  copy +copy +1 .* 4 KiB\n")

    def test_a_build_says_whether_it_came_from_the_cache(self) -> None:
        for origin, row in (("compiler", "build"), ("cache", "cache hit")):
            timeline = self.trace(OPENCL, WEFT_CACHE_DIR=self.folder / "cache")
            [build], [call] = timeline.of_kind("build"), timeline.named("clBuildProgram")
            self.assertEqual(build.args, {"origin": origin})
            self.assertTrue(call.start < build.start < build.end < call.end)
            self.assertRegex(self.said, rf"\n  {row} .*twice +1 ")

    def test_each_node_of_a_graph_is_a_command_with_the_name_in_its_source(self) -> None:
        timeline = self.trace(self.program("trace_cuda_program"))
        self.assertEqual(self.printed, "7\n")
        launched = [to.name for call, to in timeline.arrows if call.name == "cudaGraphLaunch"]
        nodes = ["fill", "void physics::add<1>(int*)", "void physics::add<2>(int*)"]
        self.assertEqual(launched, nodes * 3)
        self.assertEqual(len({each.track for each in timeline.of_kind("kernel")}), 2)

    def test_the_driver_api_nvrtc_and_libraries_show_only_the_programs_own_calls(self) -> None:
        timeline = self.trace(self.program("trace_cuda_program"), "libraries")
        calls = [each.name for each in timeline.of_kind("call")]
        for name in ("cuMemAlloc", "cufftExecC2C", "nvrtcCreateProgram", "nvrtcGetProgramLogSize"):
            self.assertEqual(sum(each.startswith(name) for each in calls), 1, name)
        self.assertEqual(calls.count("cudaMalloc"), 1)
        self.assertEqual([each.name for each in timeline.of_kind("library")], ["cufftExecC2C"])

    def test_a_sycl_kernel_is_named_after_its_type(self) -> None:
        timeline = self.trace(self.program("sycl_parts"))
        self.assertIn(("weft_sycl_submit", "Write"), [(a.name, b.name) for a, b in timeline.arrows])

    def test_a_gpu_has_its_commands_and_its_migrations(self) -> None:
        if not (OWN_DRIVER / "libcuda.so.1").exists():
            self.skipTest("this build has no driver to stand in for a GPU")
        timeline = self.trace("--device", "nvidia", OPENCL, LD_LIBRARY_PATH=OWN_DRIVER)
        on_gpu = [each for each in timeline.slices if each.track.startswith("nvidia:0")]
        work = [each for each in on_gpu if each.kind != "hint"]
        self.assertEqual(
            [each.name for each in work], ["fill", "twice", "copy", "migration to host"]
        )
        self.assertEqual((work[-1].track, work[-1].args), ("nvidia:0 migrations", {"bytes": 4096}))

    def test_no_call_of_several_threads_is_lost(self) -> None:
        flushes = self.trace(OPENCL, "threads").named("clFlush")
        self.assertEqual((len(flushes), len({each.track for each in flushes})), (8000, 4))


class Endings(TraceTest):
    def test_a_program_that_skips_its_exit_handlers_leaves_its_timeline_and_status(self) -> None:
        self.assertEqual(len(self.trace(OPENCL, "_exit", status=7).named("twice")), 1)

    def test_a_program_that_is_killed_or_interrupted_shows_where_it_was(self) -> None:
        for manner, number in (("die", signal.SIGKILL), ("interrupt", signal.SIGINT)):
            calls = self.trace(OPENCL, manner, status=-number).named("clBuildProgram")
            self.assertEqual([each.args for each in calls], [{}, {"ending": "unfinished"}])
            self.assertRegex(self.said, r"\n  unfinished +clBuildProgram +1 ")
            self.assertEqual(self.files(), ["weft-trace.json"])

    def test_a_forked_child_is_a_process_of_its_own(self) -> None:
        timeline = self.trace(OPENCL, "fork")
        [child], [kernel] = timeline.named("clRetainContext"), timeline.named("twice")
        self.assertEqual(child.track, "main thread")
        self.assertEqual(timeline.processes - {child.process}, {kernel.process})

    def test_every_program_of_a_script_is_recorded(self) -> None:
        timeline = self.trace("sh", "-c", '"$0" && exec "$0"', OPENCL)
        self.assertEqual(len({each.process for each in timeline.named("twice")}), 2)

    def test_a_program_may_close_all_descriptors_and_change_its_folder(self) -> None:
        self.assertEqual(len(self.trace(OPENCL, "close").named("clFlush")), 8000)

    def test_events_past_the_limit_are_counted(self) -> None:
        timeline = self.trace(OPENCL, "threads", WEFT_TRACE_LIMIT="16KiB")
        self.assertEqual(len(timeline.named("twice")), 1)
        self.assertRegex(self.said, r"dropped its last 15\d\d\d events: .*Raise WEFT_TRACE_LIMIT")


class Output(TraceTest):
    def test_it_goes_to_any_path_or_to_standard_output(self) -> None:
        self.output = self.folder / 'a "b" é.json'
        self.assertTrue(self.trace("-o", self.output.name, "--", OPENCL).named("twice"))
        done = self.execute(WEFT, "trace", "-o", "-", OPENCL)
        self.assertIn("42\n", done.stderr)
        self.assertTrue(Timeline(done.stdout).named("twice"))

    def test_a_programs_name_need_not_be_valid_text(self) -> None:
        link = self.folder / os.fsdecode(b'"caf\xe9\\')
        link.symlink_to(OPENCL)
        [process] = self.trace(link).processes
        self.assertTrue(process.startswith('"caf\ufffd\\ (process '), process)

    def test_a_path_that_cannot_be_written_is_refused_before_the_program_runs(self) -> None:
        for path, reason in (("no/folder.json", "No such file"), (".", "Is a directory")):
            done = self.execute(WEFT, "trace", "-o", path, OPENCL, status=1)
            self.assertEqual(done.stdout, "")
            self.assertIn(f"cannot write '{path}': {reason}", done.stderr)

    def test_an_earlier_file_survives_a_program_that_never_gets_going(self) -> None:
        self.output.write_text("precious")
        self.execute(WEFT, "trace", "./missing", status=127)
        self.execute(WEFT, "trace", "false", status=1)
        self.assertEqual((self.files(), self.output.read_text()), ([self.output.name], "precious"))

    def test_an_earlier_file_and_the_records_survive_a_failure_to_write(self) -> None:
        self.output.write_text("precious")
        script = 'ulimit -f 100 && exec "$0" trace "$1" threads'
        done = self.execute("sh", "-c", script, WEFT, OPENCL, status=1)
        self.assertIn("File too large", done.stderr)
        self.assertEqual(self.output.read_text(), "precious")
        [records] = self.folder.glob("*.parts-*")
        self.assertIn(str(records), done.stderr)
        self.assertTrue(self.trace("--from", records).named("twice"))

    def test_a_program_that_does_not_use_weft_has_an_empty_timeline(self) -> None:
        self.assertEqual(self.trace("true").slices, [])
        self.assertIn("the timeline is empty", self.said)

    def test_a_program_records_into_the_folder_that_the_setting_names(self) -> None:
        self.execute(OPENCL, WEFT_TRACE_DIR="by hand")
        (self.folder / "by hand/other.weft-trace").write_text("something else")
        self.assertTrue(self.trace("--from", "by hand").named("twice"))
        self.assertIn("other.weft-trace' is left out", self.said)

    def test_a_program_runs_on_if_it_cannot_record(self) -> None:
        done = self.execute(OPENCL, WEFT_TRACE_DIR="/dev/null/folder")
        self.assertEqual(done.stdout, "42\n")
        self.assertEqual(done.stderr.count("not traced: cannot make a file in '/dev/null/"), 1)

    def test_it_takes_either_a_program_or_a_folder(self) -> None:
        self.execute(WEFT, "trace", status=2)
        self.execute(WEFT, "trace", "--from", ".", "true", status=2)
        self.assertIn("'gone'", self.execute(WEFT, "trace", "--from", "gone", status=1).stderr)


if __name__ == "__main__":
    unittest.main()
