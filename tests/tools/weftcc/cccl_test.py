"""Thrust, CUB and libcu++, which weftcc finds in the user's own copy of CCCL."""

import subprocess
import sys
import unittest
from pathlib import Path

from weftcc_test import BUILD, PROJECT, WeftccTest

PROGRAMS = Path(__file__).with_name("cccl_project")


class Search(WeftccTest):
    def copy_in(self, folder, name):
        self.write(f"{folder}/thrust/version.h", f"found_{name}\n")
        return self.folder / folder

    def text_of(self, source, *flags, **variables):
        self.write(
            source, "#include <thrust/version.h>\n#if __has_include(<theirs.h>)\nleak\n#endif\n"
        )
        return self.weftcc("-E", source, *flags, **variables).stdout

    def test_a_conda_environment_lends_only_its_cccl(self):
        self.copy_in("conda/include", "conda")
        self.write("conda/include/theirs.h", "")
        text = self.text_of("a.cu", CONDA_PREFIX=self.folder / "conda")
        self.assertIn("found_conda", text)
        self.assertNotIn("\nleak\n", text)

    def test_a_toolkit_that_the_command_names_lends_only_its_cccl(self):
        for folder, source in (("12/include", "a.cu"), ("13/include/cccl", "a.cpp")):
            self.copy_in(folder, "toolkit")
            headers = self.write(f"{folder[:2]}/include/crt/host_config.h", "").parents[1]
            (headers / "theirs.h").touch()
            text = self.text_of(source, f"-I{headers}")
            self.assertIn("found_toolkit", text)
            self.assertNotIn("\nleak\n", text)

    def test_the_users_own_copy_comes_first(self):
        self.copy_in("toolkit/include/cccl", "toolkit")
        own = self.copy_in("own", "own")
        for source in ("a.cu", "a.cpp"):
            for flag in ("-I", "-isystem"):
                text = self.text_of(source, flag, own, CUDA_HOME=self.folder / "toolkit")
                self.assertIn("found_own", text)

    def test_floats_of_8_bits_are_off_in_the_spelling_of_each_release(self):
        self.write("a.cu", "int off = CCCL_DISABLE_NVFP8_SUPPORT + _CCCL_DISABLE_NVFP8_SUPPORT;\n")
        self.assertIn("int off = 1 + 1;", self.weftcc("-E", "a.cu").stdout)

    def test_a_missing_header_says_where_to_get_it(self):
        self.write("a.cu", "#include <thrust/absent.h>\n")
        self.assertIn("come from NVIDIA's CCCL", self.weftcc("-c", "a.cu", status=1).stderr)
        self.write("a.cu", "#include <absent.h>\n")
        self.assertNotIn("CCCL", self.weftcc("-c", "a.cu", status=1).stderr)


class Programs(WeftccTest):
    def assert_right(self, name, *flags):
        said = self.weftcc(PROGRAMS / name, "--extended-lambda", "-std=c++17", *flags).stderr
        self.assertEqual(said, "")
        self.assertEqual(self.output_of("a.out"), "right\n")

    def test_thrust_agrees_with_the_standard_library(self):
        self.assert_right("thrust.cu", "-DNDEBUG")  # As in the Release builds of CMake.

    def test_cubs_collectives_are_right(self):
        self.assert_right("cub.cu", "-arch=sm_80", "-rdc=true")

    def test_libcudacxx_is_right_with_the_instructions_of_each_generation(self):
        for architecture in ("sm_75", "sm_80", "sm_90"):
            with self.subTest(architecture):
                self.assert_right("libcudacxx.cu", f"-arch={architecture}")

    def test_nvrtc_compiles_cub_and_libcudacxx(self):
        self.weftcc(PROJECT / "print_ptx.cpp", "-lnvrtc")
        text = """#include <cub/block/block_reduce.cuh>
            #include <cuda/barrier>
            #pragma nv_diag_suppress static_var_with_dynamic_init
            __global__ void k(float* p) {
              __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
              init(&barrier, 64);
              *p = cub::BlockReduce<float, 64>().Sum(p[threadIdx.x]);
            }"""
        self.assertIn("shfl.sync", self.ptx_from("a.out", text))


def has_cccl():
    probe = [BUILD / "bin/weftcc", "-E", "-x", "cu", "-include", "cuda/version", "/dev/null"]
    done = subprocess.run(probe, env={"PATH": "/usr/bin:/bin"}, capture_output=True, check=False)
    return b"come from NVIDIA's CCCL" not in done.stderr


if __name__ == "__main__":
    if "Programs" in sys.argv and not has_cccl():
        print("Skipped: there is no CCCL. Install NVIDIA's toolkit in /usr/local/cuda")
        sys.exit(77)
    unittest.main()
