"""Builds examples/poisson.cu, and holds its answers on several ranks against each other."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WEFTCC, LAUNCH, HAS_UCX = sys.argv[1:4]
SKIPPED = 77


class Poisson(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.program = cls.folder / "poisson"
        source = ROOT / "examples/poisson.cu"
        flags = ["-std=c++20", "-O2", "-lweft-comm", "-lstb"]
        subprocess.run([WEFTCC, source, *flags, "-o", cls.program], check=True)
        cls.alone = cls.solve(LAUNCH, "alone", "mpi")

    @classmethod
    def solve(cls, *launcher, **variables):
        """Returns the error and the norm of the answer at each order."""
        command = [*launcher, cls.program, cls.folder / "u.png"]
        run = subprocess.run(
            command, stdout=subprocess.PIPE, text=True, env=os.environ | variables, check=False
        )
        if run.returncode == SKIPPED:
            raise unittest.SkipTest(run.stdout)
        assert run.returncode == 0, run.stdout
        rows = [line.split() for line in run.stdout.splitlines()[1:-1]]
        return [(float(error), float(norm)) for _, _, error, norm in rows]

    def assert_as_alone(self, answers):
        self.assertEqual(len(answers), 5)
        self.assertLess(answers[-1][0], 1e-10)
        for (_, norm), (_, alone) in zip(answers, self.alone, strict=True):
            self.assertAlmostEqual(norm, alone, delta=1e-11)

    def test_the_answers_agree_on_one_two_and_four_ranks(self):
        self.assert_as_alone(self.alone)
        for ranks in "2", "4":
            self.assert_as_alone(self.solve(LAUNCH, ranks, "shm+mpi"))
        self.assertEqual((self.folder / "u.png").read_bytes()[1:4], b"PNG")

    @unittest.skipUnless(HAS_UCX == "ON", "Weft is built without UCX")
    def test_they_agree_across_two_network_namespaces(self):
        namespaces = ROOT / "tests/comm/faults/namespaces.sh"
        self.assert_as_alone(self.solve(namespaces, "4", "shm+tcp"))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1], verbosity=2)
