"""Runs the manual's commands and builds its code, on an installation of WEFT_BUILD_FOLDER."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import givens
from pages import PAGES, ROOT, blocks_of, exchanges_of

BUILD = Path(os.environ["WEFT_BUILD_FOLDER"])
HERE = Path(__file__).parent
LAUNCH = ROOT / "tests/comm/harness/launch.sh"  # Keeps MPI to loopback.
VARYING = re.compile(r"0x[0-9a-f]+|\d[\d.]*(e[-+]\d+)?( ?(KiB|MiB|GiB|B)\b)?")


def shape_of(line):
    return " ".join(VARYING.sub("N", line).split())


def perf_may_record():
    trial = ["perf", "record", "--output", "-", "true"]
    return subprocess.run(trial, capture_output=True, check=False).returncode == 0


class Reader:
    """One who works through a page, in a folder that looks like a checkout."""

    def __init__(self, home, page):
        self.home = home
        self.page = page
        self.folder = home / page.stem
        shutil.copytree(HERE / "files", self.folder)
        for name in ("bench", "examples", "tests"):
            (self.folder / name).symlink_to(ROOT / name)
        (self.folder / "build").mkdir()
        (self.folder / "build/dev").symlink_to(BUILD)
        self.run("weftcc app.cu -o app")
        self.run(givens.PREPARATIONS.get(page.name, "true"))

    def run(self, script, *, may_fail=False):
        prefix = self.home / "weft"
        environment = {
            "HOME": self.home,
            "PATH": f"{prefix}/bin:{os.environ['PATH']}",
            "CMAKE_PREFIX_PATH": prefix,
            "OCL_ICD_VENDORS": prefix / "etc/OpenCL/vendors",
            "OMPI_MCA_rmaps_base_oversubscribe": "1",
            "PKG_CONFIG_PATH": prefix / "lib/pkgconfig",
            "WEFT_DEVICE": "cpu",
        }
        script = re.sub(r"PREFIX(?=/)", str(prefix), script)
        log = self.folder / "output.log"  # Given a pipe, perf would write its records there.
        with log.open("w") as file:
            done = subprocess.run(
                [LAUNCH, "alone", "shm+mpi", "bash", "-euc", script],
                cwd=self.folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
                check=False,
            )
        output = log.read_text().replace(str(self.home), "/home/me")
        assert done.returncode == 0 or may_fail, f"{script}\n{output}"
        return output

    def follow_sh(self, block):
        self.run(block.text.replace(" && ", "; "))  # Or bash would pass over a failed first half.

    def follow_console(self, block):
        """What is shown must be printed in that order, but for its numbers."""
        for command, shown in exchanges_of(block):
            output = self.run(command, may_fail=any("faults found" in line for line in shown))
            printed = map(shape_of, output.splitlines())
            for line in filter(None, (shape_of(line.replace("...", "")) for line in shown)):
                assert any(line in each for each in printed), f"no '{line}' in:\n{output}"

    def follow_cpp(self, block):
        if whole := re.match(r"// (\w+\.\w+)\n", block.text):
            (self.folder / whole[1]).write_text(block.text)
            return
        prelude, language = givens.PRELUDES[self.page.name]
        (self.folder / "fragment.cpp").write_text(f"{prelude}void fragment() {{\n{block.text}}}\n")
        self.run(f"weftcc -std=c++20 {language} -c fragment.cpp")

    def follow_cuda(self, block):
        sources = [path.read_text() for path in (ROOT / "examples").glob("*.cu")]
        assert any(block.text in source for source in sources), "it is in no example"

    def follow_diff(self, block):
        old, new = ("".join(re.findall(rf"(?m)^\{sign}(.*\n)", block.text)) for sign in "-+")
        [file] = (path for path in self.folder.glob("*.cu") if old in path.read_text())
        file.write_text(file.read_text().replace(old, new))

    def follow_fortran(self, block):
        use, declaration, statements = block.text.split("\n", 2)
        source = givens.FORTRAN.format(use=use, declaration=declaration, statements=statements)
        (self.folder / "fragment.f90").write_text(source)
        self.run(
            "mpif90 -fopenmp $(pkg-config --variable=fortran_module weft-gslib) fragment.f90"
            " $(pkg-config --libs weft-gslib); ./a.out"
        )

    def follow_cmake(self, block):
        project = self.folder / f"project-{block.line}"
        shutil.copytree(HERE / "files", project)
        if "FetchContent" in block.text:
            # Only configured, with the page's targets. The newcomer's script builds it too.
            first = next(each for each in blocks_of(self.page) if each.language == "cmake")
            text = block.text + first.text.split("\n", 1)[1]
            steps = f"cmake -GNinja -B b -DWEFT_URL=unused -DFETCHCONTENT_SOURCE_DIR_WEFT='{ROOT}'"
        else:
            text = block.text
            shutil.copy(project / "app.cpp", project / "kernels.cpp")
            (project / "main.cpp").write_text("int plain() { return 0; }\n")
            steps = "cmake -GNinja -B b; cmake --build b; ctest --test-dir b --output-on-failure"
        (project / "CMakeLists.txt").write_text(givens.CMAKE + text)
        self.run(f"cd {project.name}; {steps}")


class Examples(unittest.TestCase):
    def test_each_block_of_each_page_works(self):
        home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        install = ["cmake", "--install", BUILD, "--prefix", home / "weft"]
        subprocess.run(install, stdout=subprocess.DEVNULL, check=True)
        only = os.environ.get("ONLY_PAGES", "")
        for page in (page for page in PAGES if re.search(only, page.name)):
            blocks = [block for block in blocks_of(page) if block.language != "text"]
            reader = Reader(home, page) if blocks else None
            for block in blocks:
                with self.subTest(f"{page.name}:{block.line}"):
                    for start, reason in givens.RUN_ELSEWHERE.items():
                        if block.text.startswith(start):
                            self.skipTest(reason)
                    if "$ perf " in block.text and not perf_may_record():
                        self.skipTest("perf may not record here")
                    getattr(reader, f"follow_{block.language}")(block)


if __name__ == "__main__":
    unittest.main(verbosity=2)
