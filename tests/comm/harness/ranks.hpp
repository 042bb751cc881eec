#pragma once

#include <gmock/gmock.h>

#include <chrono>
#include <string>
#include <weft/comm.hpp>

/// For tests that all ranks run together. Their main starts MPI, and ends the job with the rank
/// and the test's name when a test has failed or hangs.
namespace weft::test {

/// What launch.sh was asked for.
struct Setup {
  bool has_shm = false;
  std::string network;  ///< "ucx" or "mpi". Empty without launch.sh.
  bool is_tcp = false;
  bool is_plain = false;  ///< MPI was started by MPI_Init, so only the main thread may call it.
};
const Setup& setup();

/// One communicator of all ranks, made at first use. From then on, a barrier follows each test.
comm::Communicator& world();

int rank();
int ranks();
/// The neighbours in a ring. One rank is its own.
inline int right() { return (rank() + 1) % ranks(); }
inline int left() { return (rank() + ranks() - 1) % ranks(); }

/// For the rest of this test, in place of COMM_TEST_PATIENCE seconds or two minutes.
void allow(std::chrono::seconds time);

/// Matches a function that fails with `fault` and a message that contains `words`.
inline auto fails_with(comm::Fault fault, const std::string& words = "") {
  using testing::Property;
  return testing::Throws<comm::Error>(
      testing::AllOf(Property("fault", &comm::Error::fault, fault),
                     Property("what", &comm::Error::what, testing::HasSubstr(words))));
}

}  // namespace weft::test

#define EXPECT_FAULT(statement, fault, words) \
  EXPECT_THAT([&] { statement; }, weft::test::fails_with(weft::comm::Fault::fault, words))

#define WEFT_NEEDS_RANKS(count) \
  if (weft::test::ranks() < (count)) GTEST_SKIP() << "it takes " << (count) << " ranks"
