"""perf names kernels after their program has ended, with no setting."""

import subprocess
import unittest

from tools import PROGRAMS, ToolTest, Word, need, opencl, skip_all

RECORD = ("perf", "record", "--quiet", "--no-buildid-cache", "--event", "cpu-clock:u")
CHURN = """kernel void churn(global int* values, int bias) {
  uint value = get_global_id(0);
  for (int trip = 0; trip < TRIPS; ++trip) value = (value * value + bias) ^ (value >> 3);
  values[get_global_id(0)] = value;
}"""


class Perf(ToolTest):
    def hottest(self, program: list[Word], key: str) -> str:
        self.output_of(*program)  # The compiler runs now, and not in the profile.
        self.output_of(*RECORD, "--output", "perf.data", "--", *program)
        report = self.output_of("perf", "report", "--stdio", "--quiet", "--sort", key)
        return next(line for line in report.splitlines() if "%" in line)

    def test_an_opencl_kernel_has_its_name(self) -> None:
        self.assertIn("weft_kernel_churn", self.hottest(opencl(CHURN, "-DTRIPS=2000000"), "symbol"))

    def test_a_cuda_kernel_has_its_demangled_name(self) -> None:
        self.assertIn("] work::churn<2000000>", self.hottest([PROGRAMS / "churn"], "symbol"))

    def test_lines_are_there_on_request(self) -> None:
        for options in ("-gline-tables-only -DTRIPS=2000000", "-g -DTRIPS=200000"):
            self.assertIn("program.cl:3", self.hottest(opencl(CHURN, options), "srcline"))


if __name__ == "__main__":
    need("perf")
    trial = subprocess.run([*RECORD, "-o", "-", "true"], capture_output=True, check=False)
    if trial.returncode != 0:
        skip_all("perf may not record here: " + trial.stderr.decode(errors="replace"))
    unittest.main()
