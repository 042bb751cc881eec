#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <numeric>

#include "comm/connections/support.hpp"

namespace weft::test {
namespace {

using Clock = std::chrono::steady_clock;

TEST(Connection, IsACommunicatorOfTwoRanks) {
  Listener listener(any_port);
  Pair pair = connect_pair(listener);
  EXPECT_EQ(pair.server.rank(), server_rank);
  EXPECT_EQ(pair.client.rank(), client_rank);
  EXPECT_EQ(pair.client.size(), 2);
  EXPECT_THAT(pair.client.route_to(server_rank).messages, testing::StartsWith("ucx"));

  const auto take_part = [](Communicator& own) {
    const int other = 1 - own.rank();
    std::vector<int> out(1'000'000);
    std::iota(out.begin(), out.end(), own.rank());
    std::vector<int> in(out.size());
    for (const int peer : {other, own.rank()}) {
      const Event sent = own.send(out, peer, 0);
      own.receive(in, peer, 0).wait();
      sent.wait();
      EXPECT_EQ(in.back(), in.size() - 1 + peer);
    }
    auto window = Window<int>::allocate(own, 1);
    window.put(one(out[5]), other, 0, Notice{});
    window.wait(other, Notice{}).wait();
    EXPECT_EQ(window.local()[0], 5 + other);
    own.all_reduce(one(out[5]), one(in[0]), Reduction::sum).wait();
    EXPECT_EQ(in[0], 11);
  };
  auto client = std::async(std::launch::async, take_part, std::ref(pair.client));
  take_part(pair.server);
  client.get();
}

TEST(Connection, GetsOnlyItsOwnMessages) {
  Listener listener(any_port);
  std::vector<Pair> pairs;
  for (int number = 0; number < 8; ++number) {
    pairs.push_back(connect_pair(listener));
    pairs.back().client.send(one(number), server_rank, 0).wait();
  }
  while (!pairs.empty()) {
    int number = -1;
    pairs.back().server.receive(one(number), any_source, any_tag).wait();
    EXPECT_EQ(number, pairs.size() - 1);
    EXPECT_FALSE(pairs.back().server.try_probe(any_source, any_tag));
    pairs.pop_back();
  }
}

TEST(Connection, ThatOneEndClosesIsOverForTheOther) {
  Listener listener(any_port);
  Pair pair = connect_pair(listener);
  int number = 0;
  const Event pending = pair.client.receive(one(number), server_rank, 0);
  {
    const Communicator closed = std::move(pair.server);
  }
  EXPECT_THAT([&] { pending.wait(); }, fails_with(Fault::peer_left));
  EXPECT_EQ(pair.client.read_some(one(number), server_rank).wait().bytes, 0);
}

TEST(Connection, ClosesThoughItsPeerNeverTakesASend) {
  Listener listener(any_port);
  Pair pair = connect_pair(listener);
  const std::vector<char> unwanted(std::size_t{4} << 20);
  const Event send = pair.server.send(unwanted, client_rank, 0);
  {
    const Communicator closed = std::move(pair.server);
  }
  EXPECT_THAT([&] { send.wait(); }, fails_with(Fault::peer_lost, "closed"));
}

TEST(Connection, RefusesTransportsThatAreUnknownOrLeaveUcxOut) {
  EXPECT_THAT([] { comm::connect(any_port, {.transports = "pigeon,ucx"}); },
              fails_with(Fault::invalid_argument, "pigeon"));
  EXPECT_THAT([] { comm::connect(any_port, {.transports = "mpi"}); },
              fails_with(Fault::unsupported, "need UCX"));
}

TEST(Connection, DeliversWhatWasSentJustBeforeAnExit) {
  Listener listener(any_port);
  Client client("leave", listener.address());
  Communicator connection = listener.next().accept();
  std::vector<char> bytes((Client::farewell_pieces * eager_limit) + 1);
  EXPECT_EQ(connection.read(bytes, client_rank).wait().bytes, bytes.size() - 1);
  EXPECT_EQ(std::ranges::count(bytes, 'x'), bytes.size() - 1);
  EXPECT_EQ(client.wait(), 0);
}

TEST(Connection, ToAKilledClientFailsAndOthersGoOn) {
  Listener listener(any_port);
  Client client("stay", listener.address());
  Communicator connection = listener.next().accept();
  Pair other = connect_pair(listener);
  int number = 0;
  const Event pending = connection.receive(one(number), client_rank, 0);
  const auto killed = Clock::now();
  client.signal(SIGKILL);
  EXPECT_THAT([&] { pending.wait(); }, fails_with(Fault::peer_lost, "rank 1"));
  EXPECT_LT(Clock::now() - killed, 2s);
  expect_to_talk(other);
}

TEST(Connection, ToAStoppedClientFailsAtTheDeadline) {
  Listener listener(any_port);
  Client client("stay", listener.address());
  Communicator connection = listener.next().accept({.deadline = 500ms});
  client.signal(SIGSTOP);
  int number = 0;
  EXPECT_THAT([&] { connection.receive(one(number), client_rank, 0).wait(); },
              fails_with(Fault::peer_lost, "deadline"));
}

TEST(Connection, IsUnharmedByAForkedChildThatDestroysItsCopy) {
  std::optional<Listener> listener(any_port);
  std::optional<Pair> before = connect_pair(*listener);
  const pid_t child = fork();
  if (child == 0) {
    before.reset();
    listener.reset();
    _exit(EXIT_SUCCESS);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  Pair after = connect_pair(*listener);
  expect_to_talk(*before);
  expect_to_talk(after);
}

TEST(Signals, AreNotTakenOverByUcx) {
  Listener listener(any_port);
  Client client("stay", listener.address());
  const Communicator connection = listener.next().accept();
  client.signal(SIGHUP);
  EXPECT_EQ(WTERMSIG(client.wait()), SIGHUP);

  struct sigaction action{};
  sigaction(SIGILL, nullptr, &action);
  EXPECT_EQ(action.sa_handler, SIG_DFL);
}

}  // namespace
}  // namespace weft::test
