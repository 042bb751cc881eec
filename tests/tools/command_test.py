"""The weft command, as a user meets it. WEFT_PROGRAM is its path."""

import json
import os
import re
import stat
import subprocess
import tempfile
import unittest
from pathlib import Path

WEFT = Path(os.environ["WEFT_PROGRAM"])
DOCS = Path(__file__).parents[2] / "docs"
KERNEL = "kernel void fill(global int* out) { out[get_global_id(0)] = VALUE; }\n"


class CommandTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="weft tést ")))

    def weft(self, *words, status=0, text="", **settings):
        environment = {k: v for k, v in os.environ.items() if not k.startswith("WEFT_")}
        environment |= {"WEFT_CACHE_DIR": str(self.folder / "cache"), **settings}
        environment["UCX_NET_DEVICES"] = "lo"
        done = subprocess.run(
            [WEFT, *words],
            cwd=self.folder,
            env=environment,
            input=text,
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        return path


class Usage(CommandTest):
    def test_no_command_or_an_unknown_one_is_a_usage_error(self):
        self.assertIn("Subcommands", self.weft(status=2).stderr)
        self.assertIn("frobnicate", self.weft("frobnicate", status=2).stderr)

    def test_a_bad_setting_stops_the_command(self):
        done = self.weft("run", "echo", "ran", status=2, WEFT_CACHE_SIZE="lots")
        self.assertIn("WEFT_CACHE_SIZE=lots: expected a size", done.stderr)
        self.assertEqual(done.stdout, "")

    def test_a_misspelt_setting_earns_a_hint(self):
        self.assertIn("mean WEFT_CPU_THREADS?", self.weft("info", WEFT_THREADS="2").stderr)


class Demangle(CommandTest):
    def test_only_mangled_names_change(self):
        text = "i f é: _Z3addPfi+0x10 _Zbad\r\nin '_ZL4stepv__intern__b04fd23c'"
        self.assertEqual(
            self.weft("demangle", text=text).stdout,
            "i f é: add(float*, int)+0x10 _Zbad\nin 'step()'",
        )

    def test_arguments_take_the_place_of_the_input(self):
        self.assertEqual(self.weft("demangle", "_Z1kIiEvv", "c").stdout, "void k<int>()\nc\n")


class Run(CommandTest):
    def test_arguments_reach_the_program_untouched(self):
        words = ["--help", "info", "[a,b]", "", "--", "$HOME *", "--device"]
        for start in (["run"], ["run", "--"], ["run", "--device", "cpu"]):
            done = self.weft(*start, "printf", r"%s\n", *words)
            self.assertEqual(done.stdout.splitlines(), words)

    def test_loaders_are_shown_one_folder_that_holds_only_weft(self):
        lines = self.weft("run", "env", OCL_ICD_FILENAMES="libother.so").stdout.splitlines()
        folder = WEFT.resolve().parents[1] / "etc/OpenCL/vendors"
        loaders = [line for line in lines if line.startswith(("OCL_ICD_V", "OCL_ICD_F"))]
        self.assertEqual(loaders, [f"OCL_ICD_VENDORS={folder}"])

    def test_the_status_is_the_programs_own(self):
        self.weft("run", "sh", "-c", "exit 42", status=42)

    def test_a_program_that_cannot_start_is_named(self):
        self.assertIn("'./absent': No such file", self.weft("run", "./absent", status=127).stderr)
        self.assertIn("Permission denied", self.weft("run", self.write("a", ""), status=126).stderr)
        self.assertIn("name a program", self.weft("run", status=2).stderr)

    def test_the_device_is_passed_on_and_an_unknown_one_earns_the_list(self):
        done = self.weft("run", "--device=cpu:0", "printenv", "WEFT_DEVICE")
        self.assertEqual(done.stdout, "cpu:0\n")
        done = self.weft("run", "--device", "abacus", "true", status=1)
        self.assertRegex(done.stderr, "abacus.*cpu:0")


class Info(CommandTest):
    def test_text_shows_the_device_and_what_differs_from_the_default(self):
        text = self.weft("info", WEFT_CACHE_SIZE="2048M").stdout
        self.assertIn("cpu:0", text)
        self.assertRegex(text, r"WEFT_CACHE_SIZE +2 GiB \(default 1 GiB\)")

    def test_json_holds_any_text(self):
        odd = '/a "b"\\\n\udcff'
        info = json.loads(
            self.weft("info", "--json", WEFT_CACHE_DIR=odd, WEFT_CPU_THREADS="3").stdout
        )
        self.assertEqual(info["settings"]["WEFT_CACHE_DIR"]["value"], '/a "b"\\\n\ufffd')
        self.assertEqual(info["devices"][0]["compute_units"], 3)

    def test_the_settings_page_is_the_settings_table(self):
        settings = json.loads(self.weft("info", "--json").stdout)["settings"]
        rows = [f"| `{name}` | `{s['default']}` | {s['help']} |" for name, s in settings.items()]
        self.assertEqual(re.findall(r"(?m)^\| `WEFT_.*", (DOCS / "settings.md").read_text()), rows)


class Bench(CommandTest):
    def test_a_bad_option_is_a_usage_error_that_gives_the_choices(self):
        for option, words in {
            "--operations=tagged,post": "notified-put",
            "--sizes=8,lots": "64KiB",
            "--sizes=2GiB": "from 0 B to 1 GiB",
            "--wait=spin": "poll",
            "--transports=tcp": "shm, ucx and mpi",
            "--threads=0": "1 to 64",
            "--time=0": "from 1 ms",
        }.items():
            self.assertIn(words, self.weft("bench", "comm", option, status=2).stderr)

    @unittest.skipIf((WEFT.parents[1] / "include/weft").exists(), "Weft is built with MPI")
    def test_a_build_without_mpi_says_so(self):
        self.assertRegex(self.weft("info").stdout, "none +Weft was built without MPI")
        self.assertIn("built without MPI", self.weft("bench", "comm", status=1).stderr)


class Cache(CommandTest):
    def test_shows_and_clears_what_was_built(self):
        self.assertRegex(self.weft("cache").stdout, r"Programs +0\n")
        self.weft("build", self.write("a.cl", KERNEL), "-DVALUE=1", "-o", "a.bin")
        self.assertRegex(self.weft("cache").stdout, r"Programs +1\n")
        self.assertIn("Removed 1 program (", self.weft("cache", "clear").stdout)
        self.assertRegex(self.weft("cache").stdout, r"Programs +0\n")

    def test_its_folder_follows_xdg_and_then_home(self):
        places = {"WEFT_CACHE_DIR": "auto", "HOME": "/no/home"}
        self.assertIn(
            "/no/xdg/weft/", self.weft("cache", **places, XDG_CACHE_HOME="/no/xdg").stdout
        )
        self.assertIn(
            "/no/home/.cache/weft/", self.weft("cache", **places, XDG_CACHE_HOME="").stdout
        )


class Build(CommandTest):
    def ir(self, *words):
        return self.weft("build", "--emit", "ir", *words).stdout

    def test_options_reach_the_compiler_word_for_word(self):
        self.write('it\'s "here"/value.h', "#define VALUE (SUM + sizeof(TEXT))\n")
        self.write("a.cl", '#include "value.h"\n' + KERNEL)
        options = ["-I", 'it\'s "here"', "-D", "SUM=70000 + 7", r'-DTEXT="a\\ b"', "-cl-std=CL3.0"]
        self.assertIn("70012", self.ir(*options, "a.cl"))

    def test_a_header_beside_the_source_is_found_and_followed(self):
        self.write("sub/a.cl", '\ufeff#include "value.h"\r\n' + KERNEL)
        for value in ("12345", "54321"):
            self.write("sub/value.h", f"#define VALUE {value}\n")
            self.assertIn(value, self.ir("sub/a.cl"))

    def test_a_failure_gives_the_diagnostic_and_keeps_the_old_output(self):
        old = self.write("a.bin", "old")
        self.write("a.cl", KERNEL)
        done = self.weft("build", "a.cl", "-o", old, status=1)
        self.assertRegex(done.stderr, r"a\.cl:1:\d+: error: .*'VALUE'")
        self.assertEqual(old.read_text(), "old")

    def test_the_output_never_replaces_a_source(self):
        header = self.write("a.h", "#define VALUE 1\n")
        source = self.write("a.cl", '#include "a.h"\n' + KERNEL)
        (self.folder / "link").symlink_to(source)
        for output in ("./a.cl", "link", "a.h"):
            self.assertIn("overwrite", self.weft("build", "a.cl", "-o", output, status=1).stderr)
        self.assertIn(KERNEL, source.read_text())
        self.assertIn("#define", header.read_text())

    def test_a_link_or_a_pipe_is_written_through(self):
        self.write("a.cl", KERNEL)
        target = self.write("target", "old")
        (self.folder / "link").symlink_to(target)
        self.weft("build", "a.cl", "-DVALUE=1", "-o", "link")
        self.assertEqual(target.read_bytes()[:4], b"WFTI")

        pipe = self.folder / "pipe"
        os.mkfifo(pipe)
        with subprocess.Popen(["cat", pipe], stdout=subprocess.PIPE) as reader:
            self.addCleanup(reader.kill)
            self.weft("build", "a.cl", "-DVALUE=1", "-o", pipe)
            self.assertTrue(stat.S_ISFIFO(pipe.stat().st_mode))
            self.assertEqual(reader.stdout.read(), target.read_bytes())

    def test_mistakes_are_named(self):
        self.write("a.cl", KERNEL)
        for words, message in (
            (["absent.cl", "-o", "x"], "'absent.cl': No such file"),
            (["a.cl"], "-o FILE"),
            (["a.cl", "-o", "x", "--target", "z80"], "sse2, sse4, avx2, avx512, neon"),
            (["a.cl", "-o", "x", "-cl-go-faster"], "-cl-go-faster"),
            (["a.cl", "-DVALUE=1", "-o", "no/x"], "'no/x': No such file"),
        ):
            self.assertIn(message, self.weft("build", *words, status=1).stderr)

    @unittest.skipUnless(os.uname().machine == "x86_64", "it looks for x86 registers")
    def test_the_target_sets_the_registers(self):
        self.write("a.cl", KERNEL)
        words = ["build", "a.cl", "-DVALUE=get_global_id(0)*3", "--emit", "asm", "--target"]
        self.assertIn("zmm", self.weft(*words, "avx512").stdout)
        self.assertNotRegex(self.weft(*words, "sse2").stdout, "[yz]mm")

    def test_the_report_gives_the_width_and_the_line_of_a_gather(self):
        self.write(
            "a.cl",
            """kernel void pick(global float* out, global const float* in, global const int* at) {
                 const int i = get_global_id(0);
                 out[i] = in[at[i]];
               }""",
        )
        report = self.weft("build", "a.cl", "--report", WEFT_CPU_LANES="8").stdout
        self.assertRegex(report, r"pick\b.*\b8 lanes")
        self.assertRegex(report, r"a\.cl:3\b.*gather")


if __name__ == "__main__":
    unittest.main()
