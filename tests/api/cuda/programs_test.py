"""What takes a whole program or a compiler to test: lifetimes, and the headers themselves."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "support"))
from toolkit import find_toolkit

HERE = Path(__file__).resolve().parent
INCLUDE = HERE.parents[2] / "include" / "cuda"
WEFTCC, LIBRARY, C_COMPILER = sys.argv[1:4]

HEADERS = ["cuda_runtime.h", "cuda.h", "cuda_profiler_api.h", "nvtx3/nvToolsExtCudaRt.h"]

# Weft has the layouts of CUDA 12.8, and CUDA 13 changed these.
RESHAPED_IN_13 = {"cudaDeviceProp", "cudaResourceDesc"}
GROWN_IN_13 = {"cudaPointerAttributes", "cudaResourceViewDesc"}
DROPPED_IN_13 = {
    "cudaDevAttrCooperativeMultiDeviceLaunch",
    "cudaDevAttrMaxTimelineSemaphoreInteropSupported",
}
NEWER_THAN_12_8 = re.compile(
    "MemLocationTypeNone|MemAllocationTypeManaged|[Oo]wnership|ChildGraphNodeP"
)
# These count the values before them.
COUNTS = {
    "cudaDevAttrMax",
    "cudaGraphNodeTypeCount",
    "CU_DEVICE_ATTRIBUTE_MAX",
    "CU_JIT_NUM_OPTIONS",
}


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    if done.returncode != 0:
        raise AssertionError(f"{command} gave {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def declared_facts(text, macros):
    """Each constant, size and offset that preprocessed headers declare, as (owner, expression)."""
    for body in re.findall(r"\benum\s*\w*\s*\{(.*?)\}", text, re.DOTALL):
        for name in re.findall(r"(?:^|,)\s*((?:cuda|CUDA_|NVTX_)\w+)", body):
            yield name, name
    for name in re.findall(r"#define (cuda\w+) [(\d]", macros):
        yield name, name
    # Without the bodies of the unnamed structures and unions inside them.
    while (flat := re.sub(r"(?<!typedef )\b(struct|union)\s*\{[^{}]*\}", "int", text)) != text:
        text = flat
    for kind, name, body in re.findall(
        r"\b(struct|union) ((?:cuda|nvtx)\w+)\s*\{(.*?)\}", text, re.DOTALL
    ):
        yield name, f"sizeof({kind} {name})"
        for field in re.findall(r"[ *](\w+)(?:\[[^;]*\])?[;,]", body):
            if field != "int" and not field.startswith(("reserved", "pad")):
                yield name, f"offsetof({kind} {name}, {field})"
                yield name, f"sizeof((({kind} {name}*)0)->{field})"


def driver_facts(text, macros):
    """The same for the driver API, whose structures go by their typedefs."""
    yield from re.findall(r"\b(CU_\w+)(?: = |,|\n)", text)
    yield from re.findall(r"#define (CU_\w+) [(\d]", macros)
    while (flat := re.sub(r"\b(struct|union)\s*\{[^{}]*\}", "int", text)) != text:
        text = flat
    for body, name in re.findall(r"typedef (?:struct|union) CU\w+ \{([^{}=]*)\} (\w+)", text):
        yield f"sizeof({name})"
        for field in re.findall(r"(\w+)(?:\[\d+\])?[,;]", body.replace("int;", "")):
            yield f"offsetof({name}, {field})"


class Programs(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def source(self, text=""):
        path = self.folder / "main.c"
        path.write_text("".join(f"#include <{name}>\n" for name in HEADERS) + text)
        return path

    def evaluate(self, include, expressions):
        prints = "".join(f'printf("%lld\\n", (long long)({each}));\n' for each in expressions)
        source = self.source(f"#include <stdio.h>\nint main(void) {{\n{prints}}}\n")
        run(C_COMPILER, "-w", "-I", include, source, "-o", self.folder / "main")
        return dict(zip(expressions, run(self.folder / "main").split(), strict=True))

    def test_cuda_works_before_main_after_it_and_in_libraries_that_come_and_go(self):
        library, program = self.folder / "library.so", self.folder / "program"
        flags = ["--default-stream", "per-thread", "-arch=sm_86"]
        run(WEFTCC, "-shared", "-Xcompiler=-fPIC", HERE / "lifetime_library.cu", "-o", library)
        run(WEFTCC, *flags, HERE / "lifetime.cu", "-ldl", "-o", program)
        self.assertEqual(
            run(program, library).splitlines(),
            [
                *(f"{stage}: stage {stage}" for stage in (1, 2, 3)),
                *["library 11"] * 2,
                "capability 8.6 with 101376",
                *(f"{stage}: stage {stage}" for stage in (4, 5)),
            ],
        )

    def test_the_headers_are_strict_c_and_old_cpp(self):
        strict = ["-Wall", "-Wextra", "-Werror", "-fsyntax-only", "-I", INCLUDE, self.source()]
        run(C_COMPILER, "-std=c99", *strict)
        run(C_COMPILER, "-x", "c++", "-std=c++11", *strict)

    def test_the_library_has_every_function_that_the_headers_declare(self):
        per_thread = "-DCUDA_API_PER_THREAD_DEFAULT_STREAM"
        text = run(C_COMPILER, "-E", "-P", per_thread, "-I", INCLUDE, self.source())
        declared = set(re.findall(r"^cudaError_t\s+(cuda\w+)\s*\(", text, re.MULTILINE))
        twins = {f"{name}_ptsz" for name in re.findall(r'__asm__\("(\w+)" "_ptsz"', text)}
        self.assertIn("cudaMalloc", declared)
        self.assertIn("cudaMemcpy_ptsz", twins)
        exported = set(re.findall(r" T (\w+)", run("nm", "-D", LIBRARY)))
        self.assertEqual((declared | twins) - exported, set())

    def test_values_and_layouts_are_those_of_the_toolkit(self):
        toolkit = find_toolkit()
        if toolkit is None:
            self.skipTest("NVIDIA's toolkit is not installed, so there is nothing to compare with")
        version = int(self.evaluate(toolkit, ["CUDART_VERSION"])["CUDART_VERSION"])
        if version < 12080:
            self.skipTest(f"the toolkit's version is {version}, older than the one Weft presents")
        preprocess = [C_COMPILER, "-E", "-P", "-I", INCLUDE, self.source()]
        facts = list(declared_facts(run(*preprocess), run(*preprocess, "-dM")))
        left_out = COUNTS | (RESHAPED_IN_13 | DROPPED_IN_13 if version >= 13000 else set())
        grown = {f"sizeof(struct {name})" for name in GROWN_IN_13 if version >= 13000}
        expressions = [each for owner, each in facts if owner not in left_out and each not in grown]
        if version < 13000:
            expressions = [each for each in expressions if not NEWER_THAN_12_8.search(each)]
        else:
            expressions += set(driver_facts(run(*preprocess), run(*preprocess, "-dM"))) - COUNTS
        self.assertGreater(len(expressions), 700)
        self.maxDiff = None
        self.assertEqual(self.evaluate(INCLUDE, expressions), self.evaluate(toolkit, expressions))


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], "-v", *sys.argv[4:]])
