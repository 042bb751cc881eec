"""Weft as users get it: installed from WEFT_BUILD_FOLDER or unpacked, away from the checkout."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["WEFT_BUILD_FOLDER"])
ICD_FILE = "etc/OpenCL/vendors/weft.icd"
LTTNG_PROVIDER = "lib/weft/libweft-lttng.so"
HAS_MPI = (BUILD / "cuda/lib64/libweft-comm.so").exists()


class PackageTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def output_of(self, *command, **variables):
        done = subprocess.run(
            command,
            cwd=self.folder,
            env={"PATH": os.environ["PATH"], "HOME": self.folder, **variables},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, 0, done.stdout)
        return done.stdout

    def assert_clinfo_works(self, prefix, *launcher, **variables):
        """clinfo builds a kernel, so this also shows that the compiler is found."""
        log = self.output_of(*launcher, "clinfo", LD_DEBUG="files", **variables)
        self.assertRegex(log, r"Number of platforms +1\n")
        self.assertRegex(log, r"Preferred work group size multiple \(kernel\) +\d+\n")
        libraries = re.findall(r"calling init: (.*)", log)
        self.assertEqual([name for name in libraries if re.search("LLVM|clang", name)], [])
        wefts = {Path(name).resolve().parent for name in libraries if "libweft" in name}
        self.assertEqual(wefts, {prefix / "lib"})


class Install(PackageTest):
    def setUp(self):
        super().setUp()
        self.prefix = self.folder / "first"
        self.output_of("cmake", "--install", BUILD, "--prefix", self.prefix)

    def test_works_in_place_and_after_a_move(self):
        self.assert_clinfo_works(self.prefix, OCL_ICD_VENDORS=(self.prefix / ICD_FILE).parent)

        moved = self.prefix.rename(self.folder / "moved hére")
        self.output_of(moved / "bin/weft", "cache", "clear")
        self.assert_clinfo_works(moved, OCL_ICD_VENDORS=(moved / ICD_FILE).parent)

    def test_weft_run_needs_no_icd_file_and_hides_other_platforms(self):
        shutil.rmtree(self.prefix / "etc")
        self.assert_clinfo_works(
            self.prefix, self.prefix / "bin/weft", "run", OCL_ICD_VENDORS="/etc/OpenCL/vendors"
        )

    def test_cmake_and_pkg_config_find_it_after_a_move(self):
        moved = self.prefix.rename(self.folder / "moved")
        consumer = Path(__file__).with_name("consumer")
        self.output_of("cmake", "-GNinja", "-B", "user", "-S", consumer, CMAKE_PREFIX_PATH=moved)
        self.output_of("ctest", "--test-dir", "user", "--output-on-failure", "--no-tests=error")

        for variable, path in (("command", "bin/weft"), ("icd_library", "lib/libweft-opencl.so")):
            query = ["pkg-config", "--variable", variable, "weft"]
            found = self.output_of(*query, PKG_CONFIG_PATH=moved / "lib/pkgconfig")
            self.assertTrue(Path(found.strip()).samefile(moved / path))


@unittest.skipUnless(HAS_MPI, "Weft is built without MPI")
class Ranks(PackageTest):
    CONSUMER = Path(__file__).with_name("ranks_consumer")
    SOURCE = CONSUMER / "count_ranks.cpp"

    def assert_counts(self, program, ranks):
        """launch.sh sets nothing that helps to find a library."""
        launch = Path(__file__).parents[1] / "comm/harness/launch.sh"
        launcher = os.environ["MPIEXEC"]
        output = self.output_of(launch, ranks, "shm+mpi", program, MPIEXEC=launcher)
        self.assertEqual(output, "counted 2\n" * 2 if ranks == "2" else "counted 1\n")

    def test_weftcc_needs_only_the_name_of_the_library_in_the_build_tree(self):
        self.output_of(BUILD / "bin/weftcc", "-std=c++20", self.SOURCE, "-lweft-comm")
        self.assert_counts("./a.out", "alone")

    def test_each_way_to_build_works_in_an_installation_that_has_moved(self):
        self.output_of("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        prefix = (self.folder / "first").rename(self.folder / "moved")

        self.output_of(prefix / "bin/weftcc", "-std=c++20", "-x", "cu", self.SOURCE, "-lweft-comm")
        self.assert_counts("./a.out", "2")

        query = ["pkg-config", "--cflags", "--libs", "weft-comm"]
        flags = self.output_of(*query, PKG_CONFIG_PATH=prefix / "lib/pkgconfig").split()
        self.output_of("g++", "-std=c++20", self.SOURCE, *flags, "-o", "plain")
        self.assert_counts("./plain", "alone")

        self.output_of("cmake", "-GNinja", "-B", "b", "-S", self.CONSUMER, CMAKE_PREFIX_PATH=prefix)
        self.output_of("cmake", "--build", "b")
        self.assert_counts("b/count_ranks", "alone")

        builder = Path(__file__).parents[1] / "gather_scatter/gslib/build.sh"
        mpicc = Path(os.environ["MPIEXEC"]).with_name("mpicc")
        self.output_of(builder, mpicc, self.folder, PKG_CONFIG_PATH=prefix / "lib/pkgconfig")
        launch = Path(__file__).parents[1] / "comm/harness/launch.sh"
        checks = self.output_of(launch, "alone", "mpi", "./gsbench", "--check", "--case", "hub")
        self.assertIn("\tok\n", checks)

        info = self.output_of(prefix / "bin/weft", "info", WEFT_COMM_TRANSPORTS="mpi")
        self.assertIn("messages by mpi", info)


class Packages(PackageTest):
    def make(self, generator, pattern):
        self.output_of("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator)
        [package] = self.folder.glob(pattern)
        return package

    def test_the_deb_registers_itself_and_names_what_it_needs(self):
        deb = self.make("DEB", "*.deb")
        depends = self.output_of("dpkg-deb", "--field", deb, "Depends")
        for package in ("libsleef3", "libfmt9", "libopencl1", "clang-22"):
            self.assertIn(package, depends)
        self.assertNotRegex(depends, "llvm|libclang|mpi|ucx|lttng")
        recommends = self.output_of("dpkg-deb", "--field", deb, "Recommends")
        self.assertEqual("mpi" in recommends, HAS_MPI)

        root = self.folder / "root"
        self.output_of("dpkg-deb", "--extract", deb, root)
        self.assertEqual(
            (root / "usr" / LTTNG_PROVIDER).exists(), (BUILD / LTTNG_PROVIDER).exists()
        )
        self.assertEqual((root / ICD_FILE).read_text(), "/usr/lib/libweft-opencl.so\n")
        self.assert_clinfo_works(root / "usr", root / "usr/bin/weft", "run")
        example = Path(__file__).parents[2] / "examples/heat.cu"
        self.assertIn("is right", self.output_of(root / "usr/cuda/bin/nvcc", "-run", example))
        sources = Path(__file__).parents[1] / "tools/weftcc/sycl_project"
        parts = [sources / f"{name}.cpp" for name in ("main", "answer", "tripled")]
        self.output_of(root / "usr/bin/weftcc", "-fsycl", *parts)
        self.assertEqual(self.output_of("./a.out"), "15 42\n")

    def test_the_tarball_runs_clinfo_and_clpeak_wherever_it_is(self):
        tarball = self.make("TGZ", "*.tar.gz")
        self.output_of("tar", "xf", tarball)
        prefix = self.folder / tarball.name.removesuffix(".tar.gz")
        self.assert_clinfo_works(
            prefix, OCL_ICD_VENDORS=(prefix / ICD_FILE).parent, LD_LIBRARY_PATH=prefix / "lib"
        )

        moved = prefix.rename(self.folder / "moved")
        report = self.output_of(moved / "bin/weft", "run", "clpeak")
        self.assertRegex(report, r"(?s)double16 +: [\d.]+.*Kernel launch latency : [\d.]+")
        self.assertNotRegex(report, r"cl\w+ \(-\d+\)")  # How clpeak reports a failed call.


if __name__ == "__main__":
    unittest.main()
