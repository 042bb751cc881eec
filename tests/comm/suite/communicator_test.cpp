#include <mpi.h>
#include <sys/utsname.h>

#include <optional>

#include "comm/suite/support.hpp"
#include "support/in_child.hpp"

namespace weft::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

int sum_of(Communicator& communicator, int value) {
  communicator.all_reduce(one(value), one(value), Reduction::sum).wait();
  return value;
}

TEST(Communicators, HaveTheRanksOfTheirMpiComm) {
  EXPECT_EQ(world().rank(), rank());
  EXPECT_EQ(world().size(), ranks());
  const Communicator another = Communicator::world();
  EXPECT_EQ(another.rank(), rank());
  EXPECT_EQ(another.size(), ranks());
}

TEST(Communicators, TakeTheRouteThatWasAskedFor) {
  utsname system{};
  uname(&system);
  std::vector<std::uint64_t> nodes(ranks());
  nodes[rank()] = std::hash<std::string_view>()(system.nodename);
  world().all_reduce(nodes, nodes, Reduction::sum).wait();
  for (int peer = 0; peer < ranks(); ++peer) {
    const bool shares_memory = setup().has_shm && nodes[peer] == nodes[rank()];
    const Route route = world().route_to(peer);
    EXPECT_THAT(route.messages, StartsWith(setup().network));
    EXPECT_THAT(route.reason, HasSubstr("was asked for"));
    if (peer != rank()) {
      EXPECT_THAT(route.windows, StartsWith(shares_memory ? "shm" : setup().network));
      EXPECT_THAT(route.messages, HasSubstr(setup().is_tcp ? "tcp/" : ""));
    }
  }
  int level = 0;
  MPI_Query_thread(&level);
  EXPECT_EQ(level == MPI_THREAD_MULTIPLE, !setup().is_plain);
}

TEST(Communicators, TakeTheirOptionsOverTheSettings) {
  Communicator plain(MPI_COMM_WORLD, {.transports = "mpi"});
  EXPECT_THAT(plain.route_to(right()).messages, StartsWith("mpi"));
  EXPECT_EQ(sum_of(plain, 1), ranks());
}

TEST(Communicators, ComeFromASplitThatIsThenFreed) {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank() % 2, -rank(), &half);
  Communicator reversed(half);
  MPI_Comm_free(&half);

  const int size = (ranks() + 1 - (rank() % 2)) / 2;
  ASSERT_EQ(reversed.size(), size);
  ASSERT_EQ(reversed.rank(), size - 1 - (rank() / 2));
  const int own = rank();
  int heard = -1;
  reversed.send(one(own), (reversed.rank() + 1) % size, 0);
  const Status status = reversed.receive(one(heard), any_source, 0).wait();
  EXPECT_EQ(status.source, (reversed.rank() + size - 1) % size);
  EXPECT_EQ(heard, (2 * (size - 1 - status.source)) + (rank() % 2));
  EXPECT_EQ(sum_of(reversed, 1), size);
}

TEST(Communicators, ComeFromMpiCommSelf) {
  Communicator self(MPI_COMM_SELF);
  EXPECT_EQ(self.size(), 1);
  EXPECT_EQ(sum_of(self, 7), 7);
}

TEST(Communicators, KeepTheirMessagesFromEachOtherAndFromMpi) {
  MPI_Comm copy = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &copy);
  int from_mpi = -1;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(&from_mpi, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, copy, &request);

  const std::array values{10, 11, 12};
  std::array several{Communicator(copy), Communicator(copy), Communicator(MPI_COMM_WORLD)};
  for (int index = 0; index < 3; ++index) {
    several[index].send(one(values[index]), right(), 0).wait();
  }
  for (int index = 2; index >= 0; --index) {
    int value = 0;
    several[index].receive(one(value), any_source, any_tag).wait();
    EXPECT_EQ(value, values[index]);
  }
  meet();

  const int for_mpi = 99;
  MPI_Send(&for_mpi, 1, MPI_INT, right(), 0, copy);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  EXPECT_EQ(from_mpi, for_mpi);
  MPI_Comm_free(&copy);
}

TEST(Communicators, CanBeMovedWithOperationsPending) {
  Communicator first(MPI_COMM_WORLD);
  const Event receive = first.receive({}, left(), 4);
  Communicator second = std::move(first);
  second.send({}, right(), 4);
  EXPECT_THAT(receive.wait(), is_message(left(), 4, 0));
}

TEST(Forking, LeavesTheChildWithClearErrorsAndTheParentWorking) {
  WEFT_SKIP_FORK_UNDER_TSAN();
  auto window = Window<int>::allocate(world(), 1);
  const Event pending = world().receive({}, left(), 0);
  if (rank() == 0) {
    EXPECT_TRUE(passes_in_child([&] {
      EXPECT_FAULT(world().send({}, right(), 0), invalid_state, "fork");
      EXPECT_FAULT(window.put(window.local(), right(), 0), invalid_state, "fork");
      EXPECT_FAULT(pending.wait(), invalid_state, "fork");
      EXPECT_FAULT(Communicator::world(), invalid_state, "fork");
      const auto destroyed_at_once = std::move(window);
    }));
  }
  meet();
  world().send({}, right(), 0);
  EXPECT_THAT(pending.wait(), is_message(left(), 0, 0));
}

}  // namespace
}  // namespace weft::test
