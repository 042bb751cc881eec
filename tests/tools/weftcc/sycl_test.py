"""weftcc -fsycl, as a user meets it. Sources leave out SYCL's headers where they can, for speed."""

import ctypes.util
import shutil
import subprocess
import unittest
from pathlib import Path

from weftcc_test import BUILD, RELOCATABLE_OUTPUT, WeftccTest
from weftcc_test import PROJECT as CUDA_PROJECT

PROJECT = Path(__file__).with_name("sycl_project")
PROJECT_OUTPUT = "15 42\n"
STORED_OUTPUT = "sum 12096\nnd_range\n"
SQUARES = """#include <cstdio>
#include <sycl/sycl.hpp>
int main() {
  sycl::queue queue;
  int* squares = sycl::malloc_shared<int>(64, queue);
  queue.parallel_for(sycl::range(64), [=](sycl::id<1> i) { squares[i] = i[0] * i[0]; }).wait();
  std::printf("%d\\n", squares[9]);
  sycl::free(squares, queue);
}
"""
TWO_VIEWS = '#ifdef __SYCL_DEVICE_ONLY__\n#include "device.h"\n#else\n#include "host.h"\n#endif\n'


class SyclTest(WeftccTest):
    def sycl(self, *words, **options):
        return self.weftcc("-fsycl", *words, **options)


class Compiling(SyclTest):
    def test_a_file_as_users_save_it_builds_and_runs(self):
        source = self.write("sóme $folder/a b.cpp", "\ufeff" + SQUARES.replace("\n", "\r\n"))
        done = self.sycl(
            source, "-o", "an app", "-g1", "-Wall", "-Wextra", "-Wpedantic", "--report"
        )
        self.assertEqual(done.stderr, "")
        self.assertIn("lanes", done.stdout)
        self.assertEqual(self.output_of("an app"), "81\n")
        self.assertNotIn(b".target sm_", (self.folder / "an app").read_bytes())

    def test_dpcpps_flags_give_assembly_that_holds_kernels_and_ptx(self):
        self.write("a.cpp", SQUARES)
        self.write("flags", "-fsycl-targets=spir64,nvptx64-nvidia-cuda -fsycl-unnamed-lambda\n")
        backend = ("-Xsycl-target-backend=nvptx64-nvidia-cuda", "--cuda-gpu-arch=sm_80")
        self.sycl("@flags", *backend, "-O2", "-flto", "-xHost", "-fp-model=fast", "-S", "a.cpp")
        self.sycl("a.s", "-lsycl")
        self.assertIn(b".target sm_80", (self.folder / "a.out").read_bytes())
        self.assertEqual(self.output_of("a.out"), "81\n")

    def on_the_nvidia_device(self, *command, **settings):
        words = (BUILD / "bin/weft", "run", "--driver", "--device", "nvidia", *command)
        return self.run_command(*words, **settings).stdout

    def test_a_named_gpu_gets_the_code_under_its_macros(self):
        self.write("gpu.h", "")
        body = """
            #ifdef __SYCL_CUDA_ARCH__
            #include "gpu.h"
              asm("mad.lo.s32 %0, %1, 100, %2;" : "=r"(squares[i])
                  : "r"(__SYCL_CUDA_ARCH__), "r"(__PTX_VERSION__ + __nvvm_read_ptx_sreg_ntid_z()));
            #else
              squares[i] = 1;
            #endif
            """
        self.write("a.cpp", SQUARES.replace("squares[i] = i[0] * i[0];", body))
        done = self.sycl("a.cpp", "-fsycl-targets=nvidia_gpu_sm_75", "-MMD", "-MF", "a.d")
        self.assertEqual(done.stderr, "")
        self.assertIn("gpu.h", (self.folder / "a.d").read_text())
        self.assertEqual(self.output_of("a.out"), "1\n")
        self.assertEqual(self.on_the_nvidia_device("./a.out"), "75082\n")

        cache = self.folder / "cache"
        settings = {"SYCL_PROGRAM_COMPILE_OPTIONS": "--maxrregcount=40", "WEFT_CACHE_DIR": cache}
        self.assertEqual(self.on_the_nvidia_device("./a.out", **settings), "75082\n")
        built = b"".join(each.read_bytes() for each in cache.rglob("*") if each.is_file())
        self.assertIn(b".maxnreg 40", built)

    def test_a_gpu_gets_the_portable_code_if_its_own_has_errors(self):
        self.write("a.cpp", "#ifdef __NVPTX__\n#include <absent.h>\n#endif\n" + SQUARES)
        said = self.sycl("a.cpp", "-fsycl-targets=nvptx64-nvidia-cuda").stderr
        self.assertRegex(said, r"(?s)warning: GPUs will run the code .*'absent.h' file not found")
        self.assertEqual(self.on_the_nvidia_device("./a.out"), "81\n")

    def test_the_kernels_can_be_listed(self):
        done = self.sycl(self.write("a.cpp", SQUARES), "--emit", "ptx", "--offload-arch=sm_86")
        self.assertIn(".target sm_86\n", done.stdout)

    def test_both_passes_see_the_same_macros_and_none_of_nvidias(self):
        names = "SYCL_LANGUAGE_VERSION __SYCL_SINGLE_SOURCE__ __cplusplus _OPENMP MINE"
        self.write("a.cpp", f"{names} __OPTIMIZE__ __NVPTX__ __SYCL_CUDA_ARCH__\n")
        flags = ("-E", "-P", "a.cpp", "-qopenmp", "-D", "MINE=1,2", "--offload-arch=sm_80")
        host = self.sycl(*flags).stdout
        self.assertRegex(
            host, r"202012L 1 201703L \d+ 1,2 __OPTIMIZE__ __NVPTX__ __SYCL_CUDA_ARCH__"
        )
        self.assertEqual(self.sycl(*flags, "-fsycl-device-only").stdout, host)

    def test_the_rule_for_make_names_the_headers_of_both_passes(self):
        self.write("host.h", "")
        self.write("device.h", "")
        self.write("a.cpp", TWO_VIEWS)
        rule = "a.o: a.cpp host.h\na.o: a.cpp device.h\n"
        self.assertEqual(self.sycl("-MM", "a.cpp").stdout, rule)
        self.sycl("-c", "a.cpp", "-MMD")
        self.assertEqual((self.folder / "a.d").read_text(), rule)
        self.sycl("-c", "a.cpp", "-MMD", "-MT", "b.o", "-MF", "rule")
        self.assertEqual((self.folder / "rule").read_text(), rule.replace("a.o", "b.o"))

    def test_the_preprocessed_text_shows_a_change_that_only_the_device_sees(self):
        self.write("host.h", "")
        self.write("a.cpp", TWO_VIEWS)
        texts = set()
        for value in (1, 2):
            self.write("device.h", f"int value = {value};\n")
            texts.add(self.sycl("-E", "a.cpp").stdout)
        self.assertEqual(len(texts), 2)
        self.assertIn('# 1 "./device.h"', texts.pop())

    def test_narrowing_in_braces_is_only_a_warning(self):
        narrowing = "int count = 64; queue.parallel_for(sycl::range<1>{count},"
        self.write("a.cpp", SQUARES.replace("queue.parallel_for(sycl::range(64),", narrowing))
        self.assertIn("warning: non-constant-expression", self.sycl("a.cpp").stderr)
        self.assertEqual(self.output_of("a.out"), "81\n")

    def test_c_files_and_standard_input_build_beside_sycl(self):
        self.write("twice.c", "int twice(int class) { return 2 * class; }\n")
        self.write("twice.h", 'extern "C" int twice(int);\n')
        subprocess.run(
            [BUILD / "bin/weftcc", "-fsycl", "-std=c++20", "-std=c99", "twice.c", "-xc++", "-"],
            input=b'#include "twice.h"\nint main() { return twice(__cplusplus % 100); }\n',
            cwd=self.folder,
            check=True,
        )
        self.run_command(self.folder / "a.out", status=4)

    def test_sanitizers_and_hardening_are_for_the_host_and_earn_no_warning(self):
        flags = ("-fsanitize=address", "-fstack-protector-strong", "-fcf-protection", "--coverage")
        self.write("a.cpp", "int first(int* values) { return *values; }\n")
        done = self.sycl("-S", "a.cpp", "-o", "-", "-Werror", *flags)
        self.assertEqual(done.stderr, "")
        self.assertIn("__asan_report_load4", done.stdout)

    def test_a_dry_run_shows_each_step_and_makes_nothing(self):
        shown = self.sycl("-###", "a.cpp").stderr
        for step in ("-fsycl-host-only", "-fsycl-device-only", "weft-compiler", "libweft-sycl.so"):
            self.assertEqual(shown.count(step), 1)
        self.assertEqual(list(self.folder.iterdir()), [self.temporaries])

    @unittest.skipUnless(ctypes.util.find_library("omp"), "LLVM's OpenMP runtime is not installed")
    def test_host_code_may_use_openmp_intrinsics_and_the_other_apis(self):
        headers = ("CL/cl.h", "cuda_runtime_api.h", "immintrin.h", "omp.h")
        headers += ("cuda_fp16.h", "sycl/sycl.hpp", "cuda_bf16.h")  # SYCL must spare CUDA's macros.
        self.write(
            "a.cpp",
            "".join(f"#include <{name}>\n" for name in headers)
            + SQUARES.replace("int main", "void squares")
            + """int main() {
              int ids = 0, version = 0;
            #pragma omp parallel num_threads(3) reduction(+ : ids)
              ids += omp_get_thread_num();
              cudaRuntimeGetVersion(&version);
              std::printf("%d %d ", _mm_cvtsi128_si32(_mm_set1_epi32(ids)), version);
              squares();
            }""",
        )
        self.sycl("a.cpp", "-fopenmp", "-DCL_TARGET_OPENCL_VERSION=300", "-lOpenCL")
        self.assertEqual(self.output_of("a.out"), "3 12080 81\n")


class Errors(SyclTest):
    def errors_for(self, text, *flags):
        self.write("bad.cpp", text)
        errors = self.sycl("-c", "bad.cpp", *flags, status=1).stderr
        self.assertFalse((self.folder / "bad.o").exists())
        return errors

    def test_an_error_of_both_passes_is_shown_once_as_it_was_written(self):
        errors = self.errors_for(SQUARES + "#define WRONG missing\nint x = WRONG;\n")
        self.assertEqual(errors.count("error:"), 1)
        self.assertIn("int x = WRONG;", errors)

    def test_an_error_of_the_device_pass_alone_leaves_no_object(self):
        self.write("host.h", "")
        self.assertIn("bad.cpp:2:10: fatal error: 'device.h'", self.errors_for(TWO_VIEWS))
        errors = self.errors_for(SQUARES.replace("squares[i] =", "throw"))
        self.assertRegex(errors, r"bad.cpp:6:\d+: error: .*(throw|exception)")

    def test_a_precompiled_header_needs_its_text(self):
        self.sycl(self.write("all.hpp", "inline int one() { return 1; }\n"), "-o", "all.hpp.pch")
        text = "int main() { return one(); }\n"
        self.assertIn("name the header", self.errors_for(text, "-include-pch", "all.hpp.pch"))
        self.sycl("-c", "bad.cpp", "-include", "all.hpp")

    def test_a_bad_command_line_loses_nothing(self):
        source = self.write("a.cpp", "int main() {}\n")
        self.write("a.ii", "extern int __weft_sycl_unit;\n")
        for words, message in (
            (["a.cpp", "-o", "./a.cpp"], "would overwrite the input 'a.cpp'"),
            (["b.cpp"], "cannot read 'b.cpp'"),
            (["-c", "a.cpp", "a.cpp", "-o", "a.o"], "there are 2 sources"),
            (["-O2"], "nothing to build"),
            (["a.cpp", "-fno-such-flag"], "unknown argument: '-fno-such-flag'"),
            (["a.ii"], "'a.ii' was preprocessed for the host"),
        ):
            self.assertIn(message, self.sycl(*words, status=1).stderr)
        self.assertEqual(source.read_text(), "int main() {}\n")


class Linking(SyclTest):
    def test_kernels_and_their_functions_link_in_every_way(self):
        self.sycl(
            "-c", "-fPIC", *(PROJECT / f"{name}.cpp" for name in ("main", "answer", "tripled"))
        )
        parts = ("answer.o", "tripled.o")
        self.run_command("ar", "qcs", "parts.a", *parts)
        self.sycl("-shared", *parts, "-o", "libparts.so")
        self.sycl("-r", *parts, "-o", "parts.o")
        for inputs in (parts, ["parts.a"], ["parts.o"], [self.folder / "libparts.so"]):
            self.sycl("main.o", "-Wl,--gc-sections,--as-needed,--fatal-warnings", *inputs)
            self.assertEqual(self.output_of("a.out"), PROJECT_OUTPUT)
        for nvccs_or_clangs in ("-O2", "-pthread"):
            self.weftcc(nvccs_or_clangs, "main.o", *parts)
            self.assertEqual(self.output_of("a.out"), PROJECT_OUTPUT)

    def test_relocatable_cuda_objects_link_in_clangs_style(self):
        stored = CUDA_PROJECT.with_name("fixtures") / "1"
        self.sycl(stored / "relocatable_main.o", stored / "relocatable_library.o", "-lcudart")
        self.assertEqual(self.output_of("a.out"), RELOCATABLE_OUTPUT)


class BuildSystems(SyclTest):
    def build_project(self, *settings):
        found = self.run_command("cmake", "-GNinja", "-S", PROJECT, "-B", "user", *settings).stdout
        self.run_command("ninja", "-C", "user")
        self.run_command(self.folder / "user/plain")
        return found

    def install_and_move(self):
        self.run_command("cmake", "--install", BUILD, "--prefix", "first")
        return (self.folder / "first").rename(self.folder / "moved hére")

    def test_weftcc_is_the_compiler_of_a_project_that_is_all_sycl(self):
        compiler = f"-DCMAKE_CXX_COMPILER={BUILD}/bin/weftcc"
        found = self.build_project(compiler, "-DCMAKE_CXX_FLAGS=-fsycl")
        self.assertIn("identification is Clang 22", found)

    def test_weftcc_is_the_compiler_of_a_project_with_some_sycl(self):
        prefix = self.install_and_move()
        compiler = f"-DCMAKE_CXX_COMPILER={prefix}/bin/weftcc"
        found = self.build_project(compiler, f"-DCMAKE_PREFIX_PATH={prefix}")
        self.assertIn("identification is Clang 22", found)
        self.assertEqual(self.output_of("user/app"), PROJECT_OUTPUT)

    def test_gcc_leaves_sycl_sources_to_weftcc(self):
        prefix = self.install_and_move()
        self.build_project("-DCMAKE_CXX_COMPILER=g++", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.assertEqual(self.output_of("user/app"), PROJECT_OUTPUT)
        self.assertNotIn(str(BUILD), self.run_command("ldd", "user/app").stdout)

    def test_pkg_config_serves_gcc_for_host_code(self):
        self.run_command("cmake", "--install", BUILD, "--prefix", "here")
        query = ("pkg-config", "--cflags", "--libs", "weft-sycl")
        flags = self.run_command(*query, PKG_CONFIG_PATH="here/lib/pkgconfig").stdout
        self.write("a.cpp", SQUARES.replace("queue.parallel_for", "squares[9] = 7; //"))
        self.run_command("g++", "a.cpp", *flags.split())
        self.assertEqual(self.output_of("a.out"), "7\n")


class StoredFiles(SyclTest):
    """Each folder has what one release made of stored.cpp and tripled.cpp. Never change one."""

    def test_objects_and_programs_of_every_release_run(self):
        releases = sorted(Path(__file__).with_name("sycl_fixtures").iterdir())
        self.assertTrue(releases)
        for release in releases:
            self.sycl(release / "stored.o", release / "tripled.o")
            self.assertEqual(self.output_of("a.out"), STORED_OUTPUT)

            program = shutil.copy(release / "stored", self.folder)
            done = self.run_command(program, LD_LIBRARY_PATH=BUILD / "lib", WEFT_CACHE_SIZE="0")
            self.assertEqual(done.stdout, STORED_OUTPUT)


if __name__ == "__main__":
    unittest.main()
