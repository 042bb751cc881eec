"""The math libraries' headers, against the libraries themselves and against NVIDIA's headers."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "support"))
from toolkit import find_toolkit

BUILD, C_COMPILER, CXX_COMPILER = sys.argv[1:4]
HOME = Path(BUILD) / "cuda"
INCLUDE = HOME / "include"

# Each link name, with its header and the start of its functions' names.
LIBRARIES = {
    "cublas": ("cublas_v2.h", "cublas(?!Lt)"),
    "cublasLt": ("cublasLt.h", "cublasLt"),
    "cufft": ("cufftXt.h", "cufft"),
    "curand": ("curand.h", "curand"),
    "cusolver": ("cusolverDn.h", "cusolver"),
    "cusparse": ("cusparse.h", "cusparse"),
    "nppif": ("npp.h", "npp"),
}
# Weft's headers are those of CUDA 12.8.
CHANGED_IN_13 = re.compile("CUFFT_(INCOMPLETE_PARAMETER_LIST|PARSE_ERROR|LICENSE_ERROR)")


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    if done.returncode != 0:
        raise AssertionError(f"{command} gave {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


class Headers(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.program = self.folder / "main"

    def source(self, headers, text=""):
        path = self.folder / "main.c"
        path.write_text("".join(f"#include <{header}>\n" for header in headers) + text)
        return path

    def declarations(self, headers):
        return run(C_COMPILER, "-E", "-P", "-I", INCLUDE, self.source(headers))

    def functions(self, header, prefix):
        """Those that the header declares and does not define."""
        found = re.findall(rf"\b({prefix}\w+)\s*\([^(){{}};]*\)\s*;", self.declarations([header]))
        self.assertGreater(len(found), 10)
        return sorted(set(found))

    def test_each_is_strict_c_and_old_cpp_by_itself(self):
        for header, _ in LIBRARIES.values():
            strict = ["-Wall", "-Wextra", "-Werror", "-fsyntax-only", "-I", INCLUDE]
            run(C_COMPILER, "-std=c99", *strict, self.source([header]))
            run(C_COMPILER, "-x", "c++", "-std=c++11", *strict, self.source([header]))

    def test_a_program_links_all_that_is_declared_by_nvidias_names_and_starts(self):
        for name, (header, prefix) in LIBRARIES.items():
            table = ", ".join(f"(void*){each}" for each in self.functions(header, prefix))
            text = f"void* all[] = {{{table}}};\nint main(void) {{ return !all[0]; }}\n"
            source = self.source([header], text)
            links = ["-L", HOME / "lib64", f"-l{name}"]
            run(C_COMPILER, "-I", INCLUDE, source, *links, "-o", self.program)
            run(self.program)

    def evaluate(self, include, headers, values, functions):
        prints = [f'printf("%lld\\n", (long long)({each}));' for each in values]
        prints += [f"puts(typeid(decltype(&{each})).name());" for each in functions]
        text = "int main() {\n" + "\n".join(prints) + "\n}\n"
        source = self.source([*headers, "cstddef", "cstdio", "typeinfo"], text)
        run(CXX_COMPILER, "-w", "-x", "c++", "-I", include, source, "-o", self.program)
        return dict(zip(values + functions, run(self.program).split(), strict=True))

    def test_values_layouts_and_signatures_are_those_of_the_toolkit(self):
        toolkit = find_toolkit()
        if toolkit is None:
            self.skipTest("NVIDIA's toolkit is not installed, so there is nothing to compare with")
        present = [each for each in LIBRARIES.values() if (toolkit / each[0]).exists()]
        if not present:
            self.skipTest("NVIDIA's toolkit has none of the math libraries")
        headers = [header for header, _ in present]
        text = self.declarations(headers)
        bodies = "".join(re.findall(r"\benum\s*\w*\s*(\{.*?\})", text, re.DOTALL))
        values = re.findall(r"[{,]\s*((?:CU(?:BLAS|FFT|RAND|SOLVER|SPARSE)|NPP)\w+)", bodies)
        types = re.findall(r"\}\s*((?:cu(?:blas|fft|rand|solver|sparse)|Npp)\w+)\s*;", text)
        values += [f"sizeof({each})" for each in types]
        functions = [name for each in present for name in self.functions(*each)]
        # Those with overloads in C++ have no one type.
        overloaded = run(C_COMPILER, "-x", "c++", "-E", "-P", "-I", toolkit, self.source(headers))
        inline = set(re.findall(r"\binline\s+\w+\s+(\w+)\s*\(", overloaded))
        facts = (
            [each for each in values if not CHANGED_IN_13.search(each)],
            [each for each in functions if each not in inline and not CHANGED_IN_13.search(each)],
        )
        self.maxDiff = None
        self.assertEqual(
            self.evaluate(INCLUDE, headers, *facts), self.evaluate(toolkit, headers, *facts)
        )


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], "-v", *sys.argv[4:]])
