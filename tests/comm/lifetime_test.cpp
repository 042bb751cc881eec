#include <mpi.h>

#include <cstdlib>

#include "comm/harness/ranks.hpp"

// MPI starts once in a process, so each of these tests is a job of its own.
namespace weft::comm {
namespace {

using test::fails_with;

void expect_to_work(Communicator& world) {
  auto window = Window<int>::allocate(world, 1);
  const int own = world.rank();
  const int left = (own + world.size() - 1) % world.size();
  window.put(one(own), (own + 1) % world.size(), 0, Notice{});
  window.wait(left, Notice{}).wait();
  EXPECT_EQ(window.local()[0], left);
  int count = 1;
  world.all_reduce(one(count), one(count), Reduction::sum).wait();
  EXPECT_EQ(count, world.size());
}

TEST(Lifetime, NeverCallingMpi) {
  const char* const launched = std::getenv("OMPI_COMM_WORLD_SIZE");
  for (int round = 0; round < 2; ++round) {
    Communicator world = Communicator::world();
    EXPECT_EQ(world.size(), launched != nullptr ? std::stoi(launched) : 1);
    expect_to_work(world);
  }
}

TEST(Lifetime, StaticOrNeverDestroyed) {
  static Communicator lasting = Communicator::world();
  static const auto window = Window<int>::allocate(lasting, 1);
  static auto* const forgotten = new Communicator(Communicator::world());
  forgotten->receive({}, any_source, any_tag);
  expect_to_work(lasting);
  expect_to_work(*forgotten);
}

TEST(Lifetime, FinalisedByTheProgramButStartedByWeft) {
  Communicator world = Communicator::world();
  expect_to_work(world);
  int count = 1;
  MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  EXPECT_EQ(count, world.size());
  MPI_Finalize();
}

TEST(Lifetime, PastMpiFinalize) {
  MPI_Init(nullptr, nullptr);
  Communicator world(MPI_COMM_WORLD);
  Communicator self(MPI_COMM_SELF);
  auto window = Window<int>::allocate(world, 1);
  window.local()[0] = 3;
  const Event pending = world.receive({}, world.rank(), 0);
  expect_to_work(world);
  MPI_Finalize();

  EXPECT_EQ(window.local()[0], 3);
  EXPECT_THAT([&] { pending.wait(); }, fails_with(Fault::invalid_state, "closed"));
  EXPECT_THAT([&] { world.barrier().wait(); }, fails_with(Fault::invalid_state, "closed"));
  EXPECT_THAT([&] { window.flush_all().wait(); }, fails_with(Fault::invalid_state, "closed"));
  EXPECT_THAT([] { Communicator::world(); }, fails_with(Fault::invalid_state, "MPI_Finalize"));
}

TEST(Lifetime, BlockedInMpiRightAfterASend) {
  MPI_Init(nullptr, nullptr);
  {
    Communicator world(MPI_COMM_WORLD);
    std::vector<char> data(eager_limit, world.rank() == 0 ? 'x' : ' ');
    for (int peer = 1; world.rank() == 0 && peer < world.size(); ++peer) {
      world.send(data, peer, 0).wait();
    }
    if (world.rank() != 0) {
      world.receive(data, 0, 0).wait();
    }
    MPI_Barrier(MPI_COMM_WORLD);
    EXPECT_EQ(data.back(), 'x');
  }
  MPI_Finalize();
}

}  // namespace
}  // namespace weft::comm

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  const int status = RUN_ALL_TESTS();
  return testing::UnitTest::GetInstance()->test_to_run_count() == 1 ? status : EXIT_FAILURE;
}
