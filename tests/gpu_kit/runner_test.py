"""The GPU kit's runner and archive, with a stand-in for a test program that misbehaves."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts" / "gpu_kit"))

import archive
import manifest
import suite
import summary
from kit import Kit

# Each case does as its name says. After one has failed, so do all later ones of that process.
PROGRAM = """
import os, sys, time
is_lost = False
for case in sys.argv[-1].removeprefix("--gtest_filter=").split(":"):
    print("[ RUN      ]", case, flush=True)
    if "Crashes" in case: os.kill(os.getpid(), 9)
    if "Hangs" in case: time.sleep(600)
    is_lost |= "Fails" in case
    if is_lost: print(f"/a/folder/file.cpp:7: Failure\\n{case} is wrong" + " and long" * 200)
    verdict = " FAILED " if is_lost else " SKIPPED" if "Skips" in case else "      OK"
    print(f"[ {verdict} ] {case} (0 ms)", flush=True)
sys.exit(3 if "SpoilsTheExit" in case else 0)
"""


class WithFolder(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))


class Runner(WithFolder):
    def results(
        self, cases: list[str], program: str = PROGRAM, prints: str | None = None, seconds: int = 60
    ) -> list[suite.Result]:
        kit = Kit(self.folder, self.folder)
        kit.begin("tests", seconds)
        command = [sys.executable, "-S", "-c", program]
        test = manifest.Test("fake", command, {}, cases, False, False, prints, None)
        return suite.run(kit, [test], "^(?!.*Unwanted)", 2, 5)

    def test_each_case_gets_its_own_verdict_whatever_those_before_it_did(self) -> None:
        verdicts = {
            "A.Crashes": "died of SIGKILL",
            "A.First": "passed",
            "A.Fails": "failed",
            "A.Second": "passed",
            "A.Hangs": "timed out",
            "A.Skips": "skipped",
            "A.SpoilsTheExit": "passed",
        }
        results = self.results(["A.Unwanted", *verdicts])
        found = {result.case: result.verdict for result in results}
        self.assertEqual(found, verdicts | {"at exit": "exited with 3"})
        self.assertIn("A.Fails is wrong", (self.folder / "tests.log").read_text())

    def test_a_program_without_cases_must_print_what_is_asked(self) -> None:
        for prints, verdict in ("4.5", "passed"), ("6", "failed"):
            self.assertEqual(self.results([], "print(4); print(5)", prints)[0].verdict, verdict)

    def test_what_there_is_no_time_for_is_reported(self) -> None:
        self.assertIn("2 not run", summary.summarise(self.results(["A.B", "A.C"], seconds=0)))

    def test_the_summary_is_short_however_much_fails(self) -> None:
        [one] = self.results(["A.Fails"])
        self.assertIn("failed: file.cpp:7: A.Fails is wrong", summary.summarise([one]))
        many = [suite.Result("fake", f"A.Case{n}", "failed", f"{n} {one.text}") for n in range(900)]
        self.assertLess(len(summary.summarise(many)), 8000)
        self.assertIn("900 FAILED", summary.summarise(many))


class Archive(WithFolder):
    def test_packing_again_renews_only_the_piece_that_has_changed(self) -> None:
        root, cache, target = (self.folder / name for name in ("kit", "cache", "kit.tar.xz"))
        root.mkdir()
        (root / "constant").write_text("old")
        stamps = []
        for text in "first", "second":
            (root / "changing").write_text(text)
            archive.write(target, root, str, cache, 0)
            stamps.append({(piece, piece.stat().st_mtime_ns) for piece in cache.iterdir()})
        self.assertEqual(len(stamps[0] & stamps[1]), 1)
        self.assertEqual(subprocess.check_output(["tar", "-xOf", target], text=True), "secondold")


if __name__ == "__main__":
    unittest.main()
