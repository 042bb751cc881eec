"""Runs the device suite in parallel, and goes on past each case that fails, crashes or hangs."""

import re
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from kit import ROOT, Kit
from manifest import KIT, Test

PASSED, SKIPPED, FAILED, NOT_RUN = "passed", "skipped", "failed", "not run"
SKIP_STATUS = 77
# A process takes up to a second to start on a GPU, so quick cases share one.
CASES_IN_A_PROCESS = 12
SLOW_FACTOR = 4

ENDED = re.compile(r"\[ +(OK|SKIPPED|FAILED) +\] (\S+?)(?:, where .*)? \(\d+ ms\)$")
ENDED_ON_RANKS = re.compile(r"^ *\d+ ms  (\S+)$")


@dataclass
class Result:
    test: str
    case: str
    verdict: str  # One of those above, or the way in which its process ended.
    text: str = ""
    seconds: float = 0

    @property
    def name(self) -> str:
        return f"{self.test} {self.case}".strip()


def ending(line: str, text: str) -> tuple[str, str] | None:
    """The case that this line ends, and its verdict. `text` is what that case has printed."""
    if found := ENDED.search(line):
        return found[2], {"OK": PASSED, "SKIPPED": SKIPPED, "FAILED": FAILED}[found[1]]
    if found := ENDED_ON_RANKS.match(line):
        return found[1], SKIPPED if f"Skipped {found[1]}:" in text else PASSED
    return None


class Batch:
    """Some cases of a test, or all of one that has no cases."""

    def __init__(self, kit: Kit, test: Test, cases: list[str], seconds: float) -> None:
        self.kit = kit
        self.test = test
        self.pending = cases or [""]
        self.seconds = seconds * (SLOW_FACTOR if test.is_slow else 1)
        self.command = [word.replace(KIT, str(ROOT)) for word in test.command]
        self.results: list[Result] = []
        self.since = 0.0

    def run(self) -> list[Result]:
        while self.pending and not self.kit.is_out_of_time():
            self.since = time.monotonic()
            self.run_cases() if self.test.cases else self.run_whole()
        return self.results + [Result(self.test.name, case, NOT_RUN) for case in self.pending]

    def record(self, case: str, verdict: str, text: str) -> None:
        if case in self.pending:
            self.pending.remove(case)
        result = Result(self.test.name, case, verdict, text, time.monotonic() - self.since)
        self.since = time.monotonic()
        self.results.append(result)
        shown = "" if verdict == PASSED and case else text
        self.kit.log(f"=== {result.name}: {verdict} in {result.seconds:.2f} s\n{shown}")

    def run_whole(self) -> None:
        with self.kit.start(self.command, self.test.environment, self.seconds) as process:
            text = "".join(process.lines())
            verdict = SKIPPED if process.child.poll() == SKIP_STATUS else process.trouble()
        is_missing = self.test.prints and not re.search(self.test.prints, text, re.DOTALL)
        is_unwanted = self.test.never_prints and re.search(self.test.never_prints, text)
        self.record("", verdict or (FAILED if is_missing or is_unwanted else PASSED), text)

    def run_cases(self) -> None:
        """Stops at the first failure, which may have lost the device for that process."""
        command = [*self.command, "--gtest_color=no", "--gtest_filter=" + ":".join(self.pending)]
        text = ""
        with self.kit.start(command, self.test.environment, self.seconds) as process:
            for line in process.lines():
                text += line
                if (ended := ending(line, text)) and ended[0] in self.pending:
                    self.record(*ended, text)
                    if ended[1] == FAILED:
                        return
                    text = ""
                    process.deadline = self.kit.after(self.seconds)
            trouble = process.trouble()
        if self.pending or trouble:
            self.record(self.pending[0] if self.pending else "at exit", trouble or FAILED, text)


def run(kit: Kit, tests: list[Test], pattern: str, jobs: int, seconds: float) -> list[Result]:
    """Runs each case whose "TEST CASE" matches `pattern`, for at most about `seconds`."""
    batches = []
    for test in sorted(tests, key=lambda test: not test.is_slow):
        cases = [case for case in test.cases if re.search(pattern, f"{test.name} {case}")]
        if not test.cases and re.search(pattern, test.name):
            batches.append(Batch(kit, test, [], seconds))
        size = len(test.cases) if test.has_ranks else 1 if test.is_slow else CASES_IN_A_PROCESS
        while cases:
            batches.append(Batch(kit, test, cases[:size], seconds))
            del cases[:size]
    with ThreadPoolExecutor(jobs) as pool:
        try:
            return [result for results in pool.map(Batch.run, batches) for result in results]
        except KeyboardInterrupt:
            kit.deadline = 0
            raise
