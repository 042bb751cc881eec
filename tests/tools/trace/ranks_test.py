"""`weft trace` on several ranks, inside the launcher and around it."""

import unittest
from collections import Counter
from pathlib import Path

from traced import OPENCL, PROGRAMS, WEFT, Slice, Timeline, TraceTest

LAUNCH = Path(__file__).parents[2] / "comm/harness/launch.sh"
RANKS = PROGRAMS / "trace_ranks_program"


def rank_of(each: Slice) -> int:
    return int(each.process.removeprefix("rank ").partition(":")[0])


class Ranks(TraceTest):
    def assert_has_every_message(self, timeline: Timeline) -> None:
        found = Counter(
            (sent.name, got.name, rank_of(sent), rank_of(got)) for sent, got in timeline.arrows
        )
        expected: Counter[tuple[str, str, int, int]] = Counter()
        for rank, after in ((0, 1), (1, 2), (2, 0)):
            expected["send", "receive", rank, after] = 2
            expected["active message", "active message arrives", rank, after] = 1
            expected["notified put", "wait", rank, after] = 1
            expected["gather-scatter put", "gather-scatter put arrives", rank, after] = 1
            expected["gather-scatter put", "gather-scatter put arrives", after, rank] = 1
        self.assertEqual(found, expected)
        for sent, got in timeline.arrows:
            self.assertEqual((sent.args["peer"], got.args["peer"]), (rank_of(got), rank_of(sent)))
        received = Counter((e.args["bytes"], e.args["label"]) for e in timeline.named("receive"))
        self.assertEqual(received, {(100, 5): 3, (100_000, 5): 3})
        self.assertEqual(len(timeline.named("barrier")), 3)
        self.assertEqual(len(timeline.named("weft_comm_gather_scatter")), 3)

    def test_around_the_launcher_it_joins_each_message_to_its_receipt(self) -> None:
        self.assert_has_every_message(self.trace(LAUNCH, "3", "shm+mpi", RANKS))

    def test_inside_the_launcher_it_gives_one_file_and_one_table(self) -> None:
        done = self.execute(LAUNCH, "3", "mpi", WEFT, "trace", RANKS)
        self.assert_has_every_message(self.timeline())
        self.assertEqual(done.stderr.count("where the time went"), 1)
        self.assertEqual(self.files(), ["weft-trace.json"])

    def test_a_rank_that_fails_leaves_the_timeline_of_all(self) -> None:
        self.execute(LAUNCH, "3", "mpi", WEFT, "trace", RANKS, "fail", status=3)
        self.assertEqual({rank_of(each) for each in self.timeline().named("barrier")}, {0, 1, 2})

    def test_ranks_that_recorded_nothing_are_remarked_on(self) -> None:
        self.trace("env", "PMI_RANK=1", "PMI_SIZE=4", OPENCL)
        self.assertIn("only 1 of the 4 ranks recorded anything", self.said)


if __name__ == "__main__":
    unittest.main()
