"""gdb on the same kernel in each language. Work-item 69 is number 5 of group 1."""

import re
import subprocess
import unittest

from tools import PROGRAMS, SOURCES, ToolTest, Word, need, opencl, skip_all

MIRROR = (SOURCES / "mirror.cl").read_text()
RESULT = "result 373"

# A command, and a pattern for what it must print.
Exchange = tuple[str, str]


def line_of(file: str, mark: str) -> int:
    lines = (SOURCES / file).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.endswith(f"mark: {mark}"))


class Gdb(ToolTest):
    def converse(self, program: list[Word], script: list[Exchange], **variables: str) -> None:
        # gdb 13 sometimes stumbles over the threads of a process that is ending.
        words = ["-ex", "set breakpoint pending on", "-ex", "break _exit"]
        for command, _ in script:
            words += ["-ex", "echo \\n@@@\\n", "-ex", command]
        output = self.output_of("gdb", "-nx", "-batch", *words, "--args", *program, **variables)
        for (command, pattern), answer in zip(script, output.split("@@@")[1:], strict=True):
            self.assertTrue(re.search(pattern, answer, re.S), f"'{command}' in\n{output}")

    def tour(self, file: str, name: str, is_chosen: str, extras: list[Exchange]) -> list[Exchange]:
        """`name` is what gdb calls the file. `extras` come when all variables have their values."""
        before, helper, waiter, after = (
            line_of(file, mark) for mark in ("before", "helper", "waiter", "after")
        )
        return [
            (f"break {name}:{before} -force-condition if {is_chosen}", ""),
            ("run", rf"Breakpoint 2\b.*{name}:{before}\n.*tile\[place\] = weigh"),
            ("print bias", "= 7\n"),
            ("step", r"weigh \(value=69\)"),
            ("next", f"\n{helper}\t"),
            ("print weighted", "= 345\n"),
            (f"print {is_chosen}", "= (1|true)\n"),
            ("backtrace", f"#0 +weigh .*#1 [^\n]*{name}:{before}\n"),
            ("finish", r"Value returned is \$\d+ = 345"),
            ("next", f"\n{before + 1}\t"),
            ("next", f"\n{before + 2}\t"),  # Over a barrier, and still in the same work-item.
            ("print place", "= 5\n"),
            (f"tbreak {name}:{waiter} if {is_chosen}", ""),
            ("continue", r"swap_ends \(.*place=5\)"),
            ("backtrace", f"#0 +swap_ends .*#1 [^\n]*{name}:{before + 2}\n"),
            (f"tbreak {name}:{after} if {is_chosen}", ""),
            ("continue", f"\n{after}\t"),
            ("print other", "= 366\n"),
            ("print tile[58]", "= 366\n"),
            ("print pair", r"= {(x = )?5, (y = )?7}"),
            *extras,
            ("set var other = 1000", ""),
            ("continue", "result 1007"),
        ]

    def test_opencl_from_a_string(self) -> None:
        extras = [
            ("print global_id", "= {x = 69, y = 0, z = 0}"),
            ("print num_groups.x", "= 4\n"),
            ("print weights", "= {3, 5}"),
            ("list 1,1", "constant int weights"),
        ]
        script = self.tour("mirror.cl", "program.cl", "local_id.x == 5 && group_id.x == 1", extras)
        self.converse(opencl(MIRROR, "-g"), script)

    def test_cuda(self) -> None:
        extras = [
            ("print blockDim", "= {x = 64, y = 1, z = 1}"),
            ("print weights", "= {3, 5}"),
            ("print halves[5]", "= 2.5\n"),
            ("print neighbour", "= 4\n"),
        ]
        script = self.tour("mirror.cu", "mirror.cu", "threadIdx.x == 5 && blockIdx.x == 1", extras)
        self.converse([PROGRAMS / "mirror_cuda"], script)

    def test_sycl(self) -> None:
        extras = [("print local_id", "= {x = 5, y = 0, z = 0}"), ("backtrace", "#1 .* sycl_Mirror")]
        script = self.tour("mirror.cpp", "mirror.cpp", "global_id.x == 69", extras)
        self.converse([PROGRAMS / "mirror_sycl"], script)

    def test_nvrtc_from_a_string(self) -> None:
        source = 'extern "C" __global__ void twice() {\n  int n = 2 * threadIdx.x;\n  ++n;\n}'
        script = [
            ("break twice.cu:3 if threadIdx.x == 5", ""),
            ("run", r"twice.cu:3\n3\t  \+\+n;"),
            ("print n", "= 10\n"),
        ]
        self.converse([PROGRAMS / "nvrtc_host", source], script)

    def test_a_line_of_a_kernel_is_not_taken_for_one_of_the_host(self) -> None:
        for file, program in (("mirror.cu", "mirror_cuda"), ("mirror.cpp", "mirror_sycl")):
            line = line_of(file, "before")
            script = [(f"break {file}:{line}", ""), ("run", f"\n{line}\t"), ("print bias", "= 7\n")]
            self.converse([PROGRAMS / program], script)

    def test_a_cuda_kernel_is_found_by_its_name(self) -> None:
        script = [
            ("break mirror", ""),
            ("run", "Breakpoint 2"),  # The host's function of that name, which launches it.
            ("continue", r"mirror \(values=0x\w+, bias=7\).*int place ="),
            ("print blockDim.x", "= 64\n"),
        ]
        self.converse([PROGRAMS / "mirror_cuda"], script)

    def test_the_setting_stands_for_the_option(self) -> None:
        script = [
            ("break mirror if global_id.x == 69", ""),
            ("run", r"Breakpoint 2, mirror \(values=0x\w+, bias=7\).*int place ="),
            ("continue", RESULT),
        ]
        self.converse(opencl(MIRROR), script, WEFT_DEBUG="on")

    def test_the_setting_brings_back_the_variables_of_an_optimised_build(self) -> None:
        script = [
            ("break weigh if value == 69", ""),
            ("run", r"weigh \(value=69\)"),
            ("print threadIdx.x", "= 5\n"),
            ("continue", RESULT),
        ]
        self.converse([PROGRAMS / "mirror_optimised"], script, WEFT_DEBUG="on")

    def test_the_setting_gives_lines_and_ids_to_a_program_built_without_g(self) -> None:
        line = line_of("mirror.cu", "helper")
        script = [
            (f"break mirror.cu:{line} -force-condition if threadIdx.x == 5", ""),
            ("run", "return weighted"),
            ("backtrace", r"#0 +weigh \(\).*#1 .* mirror \(\)"),
            ("delete 2", ""),
            ("continue", RESULT),
        ]
        self.converse([PROGRAMS / "mirror_plain"], script, WEFT_DEBUG="on")

    def test_an_optimised_build_keeps_its_lines_and_its_speed(self) -> None:
        script = [
            (f"tbreak mirror.cu:{line_of('mirror.cu', 'before')}", ""),
            ("run", r"tile\[place\] = weigh"),
            ("backtrace", r"^(?!.*\.fibre).*#0 +mirror"),
            ("continue", RESULT),
        ]
        self.converse([PROGRAMS / "mirror_optimised"], script)

    def test_variables_are_shown_with_the_cache_off(self) -> None:
        script = [("tbreak weigh if value == 69", ""), ("run", "value=69"), ("continue", RESULT)]
        self.converse(opencl(MIRROR, "-g"), script, WEFT_CACHE_SIZE="0")
        self.assertEqual(list(self.folder.iterdir()), [])


if __name__ == "__main__":
    need("gdb")
    trial = [
        "gdb",
        "-nx",
        "-batch",
        "-iex",
        "set debuginfod enabled off",
        "-ex",
        "run",
        "/bin/true",
    ]
    if b"exited normally" not in subprocess.run(trial, capture_output=True, check=False).stdout:
        skip_all("this system does not let gdb trace a process")
    unittest.main()
