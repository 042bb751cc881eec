"""How jobs start and end. LIFE is the program, and launch.sh has set the environment."""

import os
import subprocess
import unittest

IS_MPI = os.environ["WEFT_COMM_TRANSPORTS"].endswith("mpi")


class Life(unittest.TestCase):
    def live(self, life, ranks=2, status=0):
        launcher = [os.environ["MPIEXEC"], "--oversubscribe", "--bind-to", "none", "-n", str(ranks)]
        command = [*(launcher if ranks else []), os.environ["LIFE"], life]
        done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=180)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def assert_says(self, output, count, *phrases):
        for phrase in phrases:
            self.assertEqual(output.count(phrase), count, f"'{phrase}' in:\n{output}")

    @unittest.skipUnless(IS_MPI, "no transport is reached")
    def test_bad_handles_are_refused_by_name(self):
        reasons = [
            "before MPI_Init",
            "MPI_COMM_NULL",
            "same MPI",
            "Intercomm",
            "after MPI_Finalize",
        ]
        self.assert_says(self.live("bad-handles"), 2, *reasons)

    @unittest.skipUnless(IS_MPI, "it names its own transports")
    def test_a_refusal_on_one_rank_reaches_the_other_and_both_go_on(self):
        output = self.live("disagree")
        self.assert_says(output, 2, "'pigeon'", "rank 1 asks for mpi and rank 0 for ucx", "by mpi")
        self.assert_says(output, 1, "rank 1 cannot take part")

    def test_communicators_and_windows_may_outlive_mpi(self):
        output = self.live("outlive-mpi", ranks=3)
        self.assert_says(output, 2, "2 ranks")
        self.assert_says(output, 3, "refused")

    def test_mpi_is_finalised_at_exit_under_a_communicator_that_is_still_open(self):
        self.assertEqual(self.live("outlive-main"), "2 ranks\n" * 2)

    def test_a_program_without_a_launcher_is_one_rank(self):
        self.assertEqual(self.live("outlive-main", ranks=0), "1 ranks\n")

    def test_unreceived_messages_do_not_reach_the_next_communicator(self):
        self.assertEqual(self.live("leave-messages-behind"), "done\n" * 2)

    def test_what_was_sent_arrives_while_the_sender_waits_in_mpi(self):
        self.assertEqual(self.live("wait-in-mpi"), "done\n" * 2)

    def test_a_forked_child_is_refused_and_its_exit_leaves_the_parent_alone(self):
        output = self.live("fork-and-exit")
        self.assert_says(output, 4, "refused")
        self.assert_says(output, 2, "child's status 0\n", "2 ranks")

    def test_a_rank_that_exits_with_a_failure_ends_the_job(self):
        for life in ("on-one-rank", "under-a-global", "between-communicators"):
            with self.subTest(life):
                self.live(f"fail-{life}", status=3)

    def test_a_rank_that_fails_can_still_finalise_mpi_in_a_destructor(self):
        self.assertIn("finalised", self.live("fail-and-finalise-in-a-destructor", status=3))

    @unittest.skipUnless(IS_MPI, "it names its own transports")
    def test_mpi_stands_in_for_a_ucx_that_reaches_nobody(self):
        self.assert_says(self.live("find-ucx-of-no-use"), 2, "by mpi")

    @unittest.skipUnless(IS_MPI, "UCX fails the operation instead")
    def test_plain_mpi_aborts_the_job_at_the_deadline_and_names_the_rank(self):
        self.assertIn("rank 0 has lost rank 1", self.live("stop-a-rank", status=1))


if __name__ == "__main__":
    unittest.main()
