#include <cuda_runtime_api.h>
#include <sys/mman.h>

#include <csignal>
#include <thread>
#include <weft/gather_scatter.hpp>

#include "comm/faults/scene.hpp"

namespace weft::test {
namespace {

constexpr double promised_seconds = 2;

TEST(Kill, FailsEveryPendingOperationAndSparesTheSurvivors) {
  Scene scene;
  std::array<std::int64_t, 2> memory{};
  Window<std::int64_t> window(scene.world, memory);
  const auto shared = Window<int>::allocate(scene.world, 1024);
  scene.keep_the_victim_here();
  scene.stop_the_victim();
  const Operations operations(scene.world, window);
  operations.expect_all_pending();

  const auto killed = scene.signal_the_victim(SIGKILL);

  operations.expect_all_to_fail();
  EXPECT_LT(seconds_since(killed), promised_seconds);
  int number = 0;
  EXPECT_THAT([&] { scene.world.send(one(number), victim, 0).wait(); }, fails_for_the_victim());
  EXPECT_THAT([&] { scene.world.barrier().wait(); }, fails_for_the_victim());
  EXPECT_EQ(scene.meet(42), 42);
}

TEST(Kill, WakesASleeperAndFailsTheCommandsBehindItsReceive) {
  Scene scene;
  const int last_words = 7;
  if (scene.is_victim()) {
    for (int rank = 0; rank < scene.world.size(); ++rank) {
      scene.world.send(one(last_words), rank, 1).wait();
    }
  }
  scene.keep_the_victim_here();
  scene.world.probe(victim, 1).wait();
  cudaStream_t stream = nullptr;
  ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
  int number = 0;
  bool has_run = false;
  const Event receive = scene.world.receive(one(number), victim, 2, stream);
  cudaLaunchHostFunc(stream, [](void* flag) { *static_cast<bool*>(flag) = true; }, &has_run);
  const Event behind = scene.world.send(one(number), scene.world.rank(), 3, stream);
  set_waiting(Waiting::sleep);
  std::this_thread::sleep_for(100ms);

  const auto killed = scene.signal_the_victim(SIGKILL);

  EXPECT_NE(cudaStreamSynchronize(stream), cudaSuccess);
  EXPECT_LT(seconds_since(killed), promised_seconds);
  EXPECT_THAT([&] { receive.wait(); }, fails_for_the_victim());
  EXPECT_THAT([&] { behind.wait(); }, fails_with(Fault::dependency_failed));
  EXPECT_FALSE(has_run);
  scene.world.receive(one(number), victim, 1).wait();
  EXPECT_EQ(number, last_words);
  cudaStreamDestroy(stream);
}

TEST(Kill, SparesTheSurvivorsForGood) {
  Scene scene;
  scene.keep_the_victim_here();
  scene.signal_the_victim(SIGKILL);
  EXPECT_THAT([&] { scene.world.barrier().wait(); }, fails_for_the_victim());

  std::this_thread::sleep_for(3s);  // Longer than it takes to declare a jam.

  EXPECT_EQ(scene.meet(42), 42);
}

TEST(Crash, InTheMiddleOfAMessageEndsTheWaitsOfItsReceiverForTheWholeHost) {
  Scene scene;
  std::array<char, 1000> bytes{};
  if (scene.is_victim()) {
    scene.world.receive(bytes, 0, 1).wait();
    std::signal(SIGSEGV, [](int) { raise(SIGKILL); });
    void* const unreadable = mmap(nullptr, bytes.size(), PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
    scene.world.send(std::span(static_cast<char*>(unreadable), bytes.size()), 0, 1).wait();
  }
  scene.keep_the_victim_here();
  scene.meet();
  if (scene.world.rank() != 0) {
    EXPECT_THAT([&] { scene.world.receive(bytes, 0, 2).wait(); }, testing::Throws<Error>());
    return;
  }
  const Event from_a_survivor = scene.world.receive(bytes, 2 % scene.world.size(), 2);

  const char go = 0;
  scene.world.send(one(go), victim, 1).wait();

  EXPECT_THAT([&] { scene.world.receive(bytes, victim, 1).wait(); }, fails_for_the_victim());
  EXPECT_THAT([&] { from_a_survivor.wait(); },
              fails_with(Fault::peer_lost, "has jammed UCX's queue"));
}

/// Kills the victim while all ranks are repeating `step`, once they have done it a few times.
void kill_during(Scene& scene, const std::function<void()>& step) {
  for (int round = 0; round < 3; ++round) {
    step();
  }
  Clock::time_point killed;
  std::jthread killer;
  if (!scene.is_victim()) {
    killer = std::jthread([&] { killed = scene.signal_the_victim(SIGKILL); });
  }
  const auto repeat = [&] {
    while (true) {
      step();
    }
  };
  EXPECT_THAT(repeat, fails_for_the_victim());
  killer.join();
  EXPECT_LT(seconds_since(killed), promised_seconds);
  EXPECT_EQ(scene.meet(42), 42);
}

TEST(Kill, EndsLargeTransfersInFlight) {
  Scene scene;
  const std::vector<char> out(huge);
  std::vector<char> in(huge);
  kill_during(scene, [&] {
    for (int peer = 0; peer < scene.world.size(); ++peer) {
      if (scene.is_victim() != (peer == victim)) {
        together({}, [&](On both) {
          scene.world.send(out, peer, 0, both);
          scene.world.receive(in, peer, 0, both);
        }).wait();
      }
    }
  });
}

TEST(Kill, EndsCollectivesInFlight) {
  Scene scene;
  const std::vector<int> ones(20'000, 1);
  std::vector<int> sums(ones.size());
  kill_during(scene, [&] {
    scene.world.all_reduce(ones, sums, Reduction::sum).wait();
    EXPECT_EQ(sums.back(), scene.world.size());
    scene.world.barrier().wait();
  });
}

TEST(Kill, EndsAGatherScatterEvenOnRanksThatAreNoNeighbours) {
  Scene scene;
  const std::array<std::int64_t, 2> chain{scene.world.rank() + 1, scene.world.rank() + 2};
  GatherScatter assembly(scene.world, chain);
  kill_during(scene, [&] { EXPECT_THAT(assembly.multiplicity(), testing::Contains(2)); });
}

TEST(Kill, EndsTheSendsOfSeveralThreads) {
  Scene scene;
  scene.keep_the_victim_here();
  const auto flood = [&] {
    const std::array<char, 64> bytes{};
    while (true) {
      scene.world.send_active(0, {}, bytes, victim).wait();
    }
  };
  std::vector<std::jthread> threads(3);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] { EXPECT_THAT(flood, fails_for_the_victim()); });
  }
  std::this_thread::sleep_for(200ms);

  const auto killed = scene.signal_the_victim(SIGKILL);

  threads.clear();
  EXPECT_LT(seconds_since(killed), promised_seconds);
}

/// For the MPI transport, where the launcher must end the ranks that wait.
TEST(Kill, AbortsTheJob) {
  Scene scene;
  scene.keep_the_victim_here();
  int number = 0;
  const Event receive = scene.world.receive(one(number), victim, 0);
  scene.signal_the_victim(SIGKILL);
  receive.wait();
  ADD_FAILURE() << "the receive succeeded";
}

}  // namespace
}  // namespace weft::test
