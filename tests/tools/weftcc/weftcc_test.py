"""weftcc, as a user meets it. WEFT_BUILD_FOLDER is laid out like an installation."""

import ctypes.util
import os
import platform
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["WEFT_BUILD_FOLDER"])
HOME = BUILD / "cuda"
PROJECT = Path(__file__).with_name("project")
WHOLE_OUTPUT = "first 7.0 817\n"
RELOCATABLE_OUTPUT = "35 100\n"


class WeftccTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="weft tést ")))
        self.temporaries = self.folder / "tmp"
        self.temporaries.mkdir()

    def tearDown(self):
        self.assertEqual(list(self.temporaries.iterdir()), [])

    def run_command(self, *command, status=0, **variables):
        done = subprocess.run(
            command,
            cwd=self.folder,
            env={"PATH": "/usr/bin:/bin", "TMPDIR": self.temporaries, **variables},
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def weftcc(self, *words, **options):
        return self.run_command(BUILD / "bin/weftcc", *words, **options)

    def output_of(self, program):
        return self.run_command(self.folder / program, WEFT_CACHE_SIZE="0").stdout

    def ptx_from(self, printer, text, *options):
        done = self.run_command(self.folder / printer, text, *options, WEFT_CACHE_SIZE="0")
        self.assertEqual(done.stderr, "")
        return done.stdout

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, newline="")
        return path


class Compiling(WeftccTest):
    def test_a_file_as_users_save_it_builds_and_runs(self):
        text = (PROJECT / "whole.cu").read_text().replace("\n", "\r\n")
        source = self.write("sóme $folder/a b.cu", "\ufeff" + text)
        self.assertEqual(self.weftcc(source, "-o", "an app").stderr, "")
        self.assertEqual(self.output_of("an app"), WHOLE_OUTPUT)

    def test_code_and_flags_that_only_nvcc_and_gcc_take_are_built(self):
        self.write("launch.cuh", "show << <1, 1 >> > (twice(count));\n")
        self.write("twice.c", "int twice(int class) { return 2 * class; }\n")
        self.write(
            "old.cpp",
            """#include <cstdio>
            #include <memory>
            #pragma nv_diag_suppress 177
            extern "C" int twice(int);
            __device__ __noinline__ inline int arch() {
            #ifdef __CUDA_ARCH__
              return __CUDA_ARCH__;
            #else
              return 0;
            #endif
            }
            __global__ void show(int n) {
              register float narrowed[] = {n};
              printf("%d %g ", arch(), narrowed[0]);
            }
            int main(int count, char**) {
              if (count * 0x40000000 > 0) return 1;  // It overflows.
            #include "launch.cuh"
              cudaDeviceSynchronize();
              printf("%d.%d\\n", __CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__);
              return 3;
            }""",
        )
        self.weftcc("-std=c++17", "-c", "twice.c")
        done = self.weftcc(
            *("-x", "cu", "old.cpp", "twice.o", "-O2", "-G", "-m64", "--use_fast_math", "-lcuda"),
            *("-gencode=arch=compute_90,code=sm_90", "-gencode=arch=compute_86,code=sm_86"),
            *(
                "-Werror",
                "all-warnings",
                "-Xcompiler=-Wall,-Wno-psabi,-Wlogical-op,-fipa-pta,-flto,-mfpmath=sse,--coverage",
            ),
            *("-run", "--run-args", "a,b"),
            status=3,
        )
        self.assertEqual(done.stdout, "860 6 12.8\n")

    def test_the_rule_for_make_names_the_headers_of_both_passes(self):
        self.write("host.h", "")
        self.write("device.h", "")
        self.write(
            "a.cu", '#ifdef __CUDA_ARCH__\n#include "device.h"\n#else\n#include "host.h"\n#endif\n'
        )
        rule = "a.o: a.cu host.h\na.o: a.cu device.h\n"
        self.assertEqual(self.weftcc("-MM", "a.cu").stdout, rule)
        self.weftcc("-c", "a.cu", "-MMD", "-MT", "b.o", "-MF", "rule")
        self.assertEqual((self.folder / "rule").read_text(), rule.replace("a.o", "b.o"))

    def test_nvidias_headers_stay_out_of_sight(self):
        toolkit = self.write("nvidia/include/crt/host_config.h", "").parents[2]
        self.write("nvidia/include/cuda_runtime.h", "#error leaked\n")
        self.write("nvidia/include/only_theirs.h", "")
        self.write("a.cu", "#if !__has_include(<only_theirs.h>)\nhidden __CUDA_ARCH__\n#endif\n")
        done = self.weftcc("-E", "a.cu", f"-I{toolkit}/include", CPATH=toolkit / "include")
        self.assertIn("hidden 750", done.stdout)

    def test_the_hosts_view_of_a_file_can_be_kept(self):
        self.weftcc("-cuda", self.write("a.cu", "host __CUDA_ARCH__ __CUDA_ARCH_LIST__\n"))
        self.assertIn("host __CUDA_ARCH__ 750", (self.folder / "a.cu.cpp.ii").read_text())

    def test_ptx_is_written_for_the_lowest_architecture(self):
        self.weftcc("-ptx", PROJECT / "whole.cu", "-arch=sm_90a")
        self.assertIn(".target sm_90a\n", (self.folder / "whole.ptx").read_text())
        done = self.weftcc("--emit=ptx", PROJECT / "whole.cu", "-arch=sm_90a", "-arch=sm_86")
        self.assertIn(".target sm_86\n", done.stdout)

    def test_only_a_named_gpu_has_its_ptx_stored(self):
        for flag, stored in (("-arch=sm_80", True), ("-gencode=arch=compute_80,code=sm_80", False)):
            self.weftcc(PROJECT / "whole.cu", flag)
            self.assertEqual(b".target sm_80" in (self.folder / "a.out").read_bytes(), stored)
            self.assertEqual(self.output_of("a.out"), WHOLE_OUTPUT)

    def test_what_ptx_cannot_express_still_builds_for_the_cpu(self):
        (self.folder / "odd.cu").write_text(
            "__global__ void jump(int* p) { static void* t[] = {&&a, &&b}; goto *t[*p];"
            " a: p[1] = 1; b: p[2] = 1; }\n"
            "__global__ void swap(__int128* p) { __atomic_exchange_n(p, 2, 5); }\n"
        )
        said = self.weftcc("-c", "odd.cu", "-arch=sm_90").stderr
        self.assertIn("these kernels will run only on a CPU", said)
        self.assertRegex(said, r"odd.cu:1.*a GPU has no computed goto")
        self.assertRegex(said, r"odd.cu:2.*a GPU's atomics have at most 64 bits")

    def test_a_computed_goto_reaches_its_label_on_the_cpu(self):
        (self.folder / "jump.cu").write_text(
            "#include <cstdio>\n__managed__ int seen[4];\n"
            "__global__ void jump() { void* to[] = {&&a, &&b}; goto *to[threadIdx.x & 1];"
            " a: seen[threadIdx.x] = 1; return; b: seen[threadIdx.x] = 2; }\n"
            "int main() { jump<<<1, 4>>>(); cudaDeviceSynchronize();"
            ' for (int each : seen) printf("%d", each); }\n'
        )
        self.weftcc("jump.cu")
        self.assertEqual(self.output_of("a.out"), "1212")

    def test_a_dry_run_shows_one_device_pass_and_makes_nothing(self):
        shown = self.weftcc("--dryrun", "a.cu", "-arch=all", "--default-stream=per-thread").stderr
        self.assertEqual(shown.count("--cuda-device-only"), 1)
        self.assertIn("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1", shown)
        self.assertEqual(list(self.folder.iterdir()), [self.temporaries])


class Errors(WeftccTest):
    def errors_for(self, text, *flags):
        self.write("bad.cu", text)
        errors = self.weftcc("-c", "bad.cu", *flags, status=1).stderr
        self.assertFalse((self.folder / "bad.o").exists())
        return errors

    def test_each_unsupported_construct_has_its_line(self):
        errors = self.errors_for(
            """__device__ int missing(float);
            extern __device__ int absent[];
            __constant__ int table[20000];
            __global__ void fine(int* p) { asm("mov.u32 %0, %%laneid;" : "=r"(*p)); }
            __global__ void call(int* p) { *p = missing(1); }
            __global__ void read(int* p) { *p = absent[3]; }
            __global__ void nvvm(int* p) { *p = __nvvm_read_ptx_sreg_smid(); }
            __global__ void large(int* p) { __shared__ int s[12289]; *p = s[*p]; }
            __global__ void look_up(int* p) { *p = table[*p]; }"""
        )
        for expected in (
            r"bad.cu:5:\d+: error: undefined function 'missing\(float\)'",
            r"bad.cu:6:\d+: error: undefined variable 'absent'",
            r"bad.cu:7:\d+: error: .*smid' is not supported",
            r"bad.cu:8: error: kernel 'large\(int\*\)' has 49156 bytes of static shared memory",
            r"bad.cu:9:\d+: error: 'table' takes constant memory to 80000 bytes",
        ):
            self.assertRegex(errors, expected)

    def test_inline_ptx_that_is_wrong_or_missing_has_its_line(self):
        errors = self.errors_for(
            r"""__global__ void k(int* p) {
              asm volatile("wgmma.fence.sync.aligned;");
              asm("mov.u32 %0, 1;\nadd.s64 %0, %0, 1;" : "=r"(*p));
              asm volatile("ret;");
            }"""
        )
        for expected in (
            r"bad.cu:2:\d+: error: inline PTX: Weft lacks the instruction 'wgmma.fence.sync",
            r"bad.cu:3:\d+: error: line 2 of inline PTX: '%0' has 32 bits and needs 64",
            r"bad.cu:4:\d+: error: inline PTX: a statement cannot return",
        ):
            self.assertRegex(errors, expected)

    def test_a_launch_from_the_device_is_refused_once_with_its_line(self):
        text = "__global__ void child() {}\n__global__ void parent() { child<<<1, 1>>>(); }\n"
        self.assertEqual(len(re.findall(r"bad.cu:2:\d+: error", self.errors_for(text, "-dc"))), 1)

    def test_a_long_double_argument_is_refused(self):
        self.assertIn(
            "bad.cu:1: error: kernel 'k(long double)' takes a long double",
            self.errors_for("__global__ void k(long double) {}\n"),
        )

    def test_an_error_in_host_code_alone_fails_the_build(self):
        text = "__global__ void k() {}\nint main() { 1 + 1; }\n"
        self.assertIn("result unused", self.errors_for(text, "-Werror", "all-warnings"))

    def test_a_bad_command_line_loses_nothing(self):
        source = self.write("a.cu", "int main() {}\n")
        for words, message in (
            (["a.cu", "-o", "./a.cu"], "would overwrite the input 'a.cu'"),
            (["b.cu"], "cannot read 'b.cu'"),
            (["-c", "a.cu", "a.cu", "-o", "a.o"], "there are 2 sources"),
            (["-O2"], "nothing to build"),
            (["a.cu", "-ccbin", "no-such-c++"], "cannot run 'no-such-c++'"),
        ):
            self.assertIn(message, self.weftcc(*words, status=1).stderr)
        self.assertEqual(source.read_text(), "int main() {}\n")


class Linking(WeftccTest):
    def test_relocatable_code_links_in_every_way(self):
        self.weftcc("-dc", PROJECT / "relocatable_main.cu", "-o", "main.o")
        self.weftcc("-rdc=true", "-lib", PROJECT / "relocatable_library.cu", "-o", "libscale.a")
        self.weftcc("-L.", "-lscale", "main.o", "libscale.a", "-lcudadevrt", "-o", "implicit")

        objects = ["link.o", "main.o", "libscale.a"]
        self.weftcc("-dlink", *objects[1:], "-o", objects[0])
        self.weftcc(*objects, "-o", "explicit")
        self.run_command("g++", *objects, f"-L{HOME}/lib64", "-lcudart", "-o", "by_gcc")
        for program in ("implicit", "explicit", "by_gcc"):
            self.assertEqual(self.output_of(program), RELOCATABLE_OUTPUT)

        errors = self.weftcc("main.o", status=1).stderr
        self.assertRegex(errors, r"main.cu:9:\d+: error: undefined function 'scale\(int\)'")
        (self.folder / "cut.a").write_bytes((self.folder / "libscale.a").read_bytes()[:-100])
        self.assertIn("'cut.a': it is damaged", self.weftcc("main.o", "cut.a", status=1).stderr)

    def test_a_partial_or_static_link_is_given_no_shared_library(self):
        (self.folder / "main.c").write_text("int main(void) { return 0; }\n")
        for flag in ("-r", "--static"):
            self.weftcc("-cudart", "none", "-Xcompiler", flag, "main.c", "-o", "linked")
            self.assertNotIn(b"libweft-sycl", (self.folder / "linked").read_bytes())

    def test_a_shared_library_needs_no_flags_of_its_users(self):
        self.weftcc("-shared", "-Dmain=start", PROJECT / "whole.cu", "-o", "libwhole.so")
        self.write("main.cpp", "int start();\nint main() { start(); }\n")
        self.run_command("g++", "main.cpp", self.folder / "libwhole.so")
        self.assertEqual(self.output_of("a.out"), WHOLE_OUTPUT)

    def test_a_cpp_file_launches_the_kernels_that_it_declares(self):
        self.write(
            "kernels.cu",
            """extern "C" __global__ void plain() { printf("C "); }
            namespace v1 {
            template <int n> __global__ void show() { printf("%d ", n); }
            template __global__ void show<2>();
            }""",
        )
        self.write(
            "main.cpp",
            """#include <cuda_runtime.h>
            extern "C" __global__ void plain();
            namespace v1 { template <int n> __global__ void show(); }
            int main() {
              cudaLaunchKernel((void*)plain, 1, 1, nullptr, 0, nullptr);
              cudaLaunchKernel((void*)v1::show<2>, 1, 1, nullptr, 0, nullptr);
              return cudaDeviceSynchronize();
            }""",
        )
        self.weftcc("main.cpp", "kernels.cu")
        self.assertEqual(self.output_of("a.out"), "C 2 ")

    @unittest.skipUnless(ctypes.util.find_library("omp"), "LLVM's OpenMP runtime is not installed")
    def test_host_code_may_use_openmp_beside_gccs_runtime(self):
        self.write(
            "a.cu",
            """#include <omp.h>
            int main() {
              int ids = 0, sum = 0;
              omp_set_num_threads(3);
            #pragma omp parallel reduction(+ : ids)
              ids += omp_get_thread_num();
            #pragma omp parallel for schedule(dynamic) reduction(+ : sum)
              for (int i = 0; i < 10; ++i) sum += i;
              printf("%d %d\\n", ids, sum);
            }""",
        )
        self.weftcc("-c", "a.cu", "-Xcompiler", "-fopenmp")
        self.weftcc("a.o", "-Xcompiler", "-fopenmp", "-lgomp", "-o", "by_weftcc")
        self.run_command("g++", "a.o", "-lgomp", f"-L{HOME}/lib64", "-lcudart", "-o", "by_gcc")
        for program in ("by_weftcc", "by_gcc"):
            self.assertEqual(self.output_of(program), "3 45\n")


class BuildSystems(WeftccTest):
    def install(self, prefix):
        return self.run_command("cmake", "--install", BUILD, "--prefix", prefix)

    def test_cmake_builds_a_project_with_an_installation_that_has_moved(self):
        self.install(self.folder / "first")
        moved = (self.folder / "first").rename(self.folder / "moved hére")
        nvcc = f"-DCMAKE_CUDA_COMPILER={moved}/cuda/bin/nvcc"
        self.run_command("cmake", "-GNinja", "-S", PROJECT, "-B", "user", nvcc)
        self.run_command("ninja", "-C", "user")
        self.assertEqual(self.output_of("user/separable"), RELOCATABLE_OUTPUT)
        self.assertEqual(self.output_of("user/host_only"), "12080\n")
        self.assertIn(".entry", self.ptx_from("user/print_ptx", "__global__ void k() {}"))
        self.assertEqual(self.output_of("user/math_libraries"), "6 libraries\n")
        programs = ("user/separable", "user/host_only", "user/print_ptx", "user/math_libraries")
        libraries = self.run_command("ldd", *programs).stdout
        self.assertNotIn(str(BUILD), libraries)
        self.assertNotRegex(libraries, "libcu|libnpp")

    def test_installing_leaves_another_toolkit_alone(self):
        theirs = self.write("prefix/cuda/bin/nvcc", "theirs")
        self.assertIn("weft-cuda", self.install(self.folder / "prefix").stderr)
        self.assertEqual(theirs.read_text(), "theirs")
        nvcc = self.folder / "prefix/weft-cuda/bin/nvcc"
        self.run_command(nvcc, PROJECT / "host_only.cpp")
        self.assertEqual(self.output_of("a.out"), "12080\n")

    def test_the_drivers_stub_links_from_its_own_folder(self):
        flags = [f"-I{HOME}/include", f"-L{HOME}/lib64/stubs", "-lcuda"]
        self.run_command("g++", PROJECT / "host_only.cpp", *flags)
        self.assertEqual(self.output_of("a.out"), "12080\n")


@unittest.skipUnless(platform.machine() == "x86_64", "the stored objects are for x86-64")
class StoredFiles(WeftccTest):
    """Each folder of fixtures has what one release made of project/*.cu. Never change one."""

    def test_objects_of_every_release_link_and_run(self):
        releases = sorted(Path(__file__).with_name("fixtures").iterdir())
        self.assertTrue(releases)
        for release in releases:
            parts = [release / "relocatable_main.o", release / "relocatable_library.o"]
            for objects, expected in (
                ([release / "whole.o"], WHOLE_OUTPUT),
                (parts, RELOCATABLE_OUTPUT),
                ([*parts, release / "device_link.o"], RELOCATABLE_OUTPUT),
            ):
                self.weftcc(*objects)
                self.assertEqual(self.output_of("a.out"), expected)

            program = shutil.copy(release / "whole", self.folder)
            done = self.run_command(program, LD_LIBRARY_PATH=BUILD / "lib", WEFT_CACHE_SIZE="0")
            self.assertEqual(done.stdout, WHOLE_OUTPUT)


if __name__ == "__main__":
    unittest.main()
