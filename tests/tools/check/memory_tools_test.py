"""Valgrind and AddressSanitizer, on programs that use the ordinary Weft."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).parent
PROGRAMS = Path(os.environ["TEST_PROGRAMS"])
LANGUAGES = ("cuda", "opencl", "sycl")
VALGRIND = ["valgrind", "--quiet", "--leak-check=full", "--error-exitcode=9"]


def run(*words: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(words, capture_output=True, text=True, check=False)


class Valgrind(unittest.TestCase):
    def test_a_clean_program_gets_no_report(self) -> None:
        for language in LANGUAGES:
            with self.subTest(language):
                done = run(*VALGRIND, PROGRAMS / f"{language}_scenarios", "clean")
                self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_it_sees_the_host_and_kernels_stray(self) -> None:
        for language, scenario, wanted in [
            ("cuda", "host_overrun", "0 bytes after a block of size 400 alloc'd"),
            ("cuda", "kernel_overrun", "0 bytes after a block of size 400 alloc'd"),
            ("cuda", "kernel_use_after_free_in_stream", "inside a block of size 400 free'd"),
            ("opencl", "kernel_overrun", "0 bytes after a block of size 400 alloc'd"),
            ("sycl", "host_overrun", "0 bytes after a block of size 400 alloc'd"),
        ]:
            with self.subTest(f"{language} {scenario}"):
                done = run(*VALGRIND, PROGRAMS / f"{language}_scenarios", scenario)
                self.assertEqual(done.returncode, 9, done.stderr)
                self.assertIn(wanted, done.stderr)


class AddressSanitizer(unittest.TestCase):
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        weftcc = Path(os.environ["WEFT_PROGRAM"]).with_name("weftcc")
        asan = "-fsanitize=address"
        builds: dict[str, list[str | Path]] = {
            "cuda": [weftcc, f"-Xcompiler={asan}", HERE / "cuda_scenarios.cu", "-lcuda"],
            "opencl": [os.environ["CXX"], asan, HERE / "opencl_scenarios.cpp", "-lOpenCL"],
            "sycl": [weftcc, "-fsycl", asan, HERE / "sycl_scenarios.cpp"],
        }
        for language, words in builds.items():
            subprocess.run([*words, "-std=c++20", "-o", cls.folder / language], check=True)

    def test_a_clean_program_gets_no_report(self) -> None:
        for language in LANGUAGES:
            with self.subTest(language):
                done = run(self.folder / language, "clean")
                self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_it_sees_the_host_stray(self) -> None:
        for language, scenario, wanted in [
            ("cuda", "host_overrun", "heap-buffer-overflow"),
            ("cuda", "host_use_after_free", "heap-use-after-free"),
            ("sycl", "host_overrun", "heap-buffer-overflow"),
        ]:
            with self.subTest(f"{language} {scenario}"):
                done = run(self.folder / language, scenario)
                self.assertNotEqual(done.returncode, 0)
                self.assertIn(wanted, done.stderr)


if __name__ == "__main__":
    unittest.main()
