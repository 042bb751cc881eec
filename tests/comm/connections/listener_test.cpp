#include <arpa/inet.h>
#include <malloc.h>
#include <sys/socket.h>
#include <unistd.h>

#include <filesystem>
#include <random>
#include <thread>

#include "comm/connections/support.hpp"

namespace weft::test {
namespace {

using testing::Each;
using testing::StartsWith;

std::vector<int> open_descriptors() {
  std::vector<int> descriptors;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    descriptors.push_back(std::stoi(entry.path().filename()));
  }
  return descriptors;
}

/// The hosts at which this process listens.
std::vector<std::string> listening_hosts() {
  std::vector<std::string> hosts;
  for (const int descriptor : open_descriptors()) {
    int is_listening = 0;
    socklen_t size = sizeof is_listening;
    getsockopt(descriptor, SOL_SOCKET, SO_ACCEPTCONN, &is_listening, &size);
    if (is_listening != 0) {
      sockaddr_in address{};
      size = sizeof address;
      getsockname(descriptor, reinterpret_cast<sockaddr*>(&address), &size);
      hosts.emplace_back(address.sin_family == AF_INET ? inet_ntoa(address.sin_addr) : "not IPv4");
    }
  }
  return hosts;
}

/// A plain socket, connected to a listener of this test.
class Stranger {
 public:
  explicit Stranger(const Listener& listener) {
    const sockaddr_in address{.sin_family = AF_INET,
                              .sin_port = htons(std::stoi(port_of(listener.address()))),
                              .sin_addr = {htonl(INADDR_LOOPBACK)}};
    EXPECT_EQ(::connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  }
  Stranger(const Stranger&) = delete;
  Stranger& operator=(const Stranger&) = delete;
  ~Stranger() { close(socket_); }

  void say(std::string_view bytes) const {
    send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  }

 private:
  int socket_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
};

TEST(Listener, TakesAFreePortAndTellsWhoIsAsking) {
  Listener listener(any_port);
  EXPECT_THAT(listener.address(), StartsWith("127.0.0.1:"));
  EXPECT_NE(port_of(listener.address()), "0");
  EXPECT_FALSE(listener.next(10ms));

  auto client = start_connecting(listener.address());
  Request request = listener.next();
  EXPECT_THAT(request.address(), StartsWith("127.0.0.1:"));
  EXPECT_EQ(client.wait_for(20ms), std::future_status::timeout);
  Pair pair{request.accept(), client.get()};
  expect_to_talk(pair);
}

TEST(Listener, BindsOnlyToItsAddress) {
  Listener listener(any_port);
  const Pair pair = connect_pair(listener);
  EXPECT_THAT(listening_hosts(),
              testing::AllOf(testing::Not(testing::IsEmpty()), Each("127.0.0.1")));
  EXPECT_THAT([&] { comm::connect("127.0.0.2:" + port_of(listener.address())); },
              fails_with(Fault::unreachable));
}

TEST(Listener, TakesAHostName) {
  Listener listener("localhost:0");
  Pair pair = connect_pair(listener, "localhost:" + port_of(listener.address()));
  expect_to_talk(pair);
}

TEST(Listener, TakesAnIpv6Address) {
  const char* const address = std::getenv("COMM_TEST_IPV6_ADDRESS");
  std::optional<Listener> listener;
  try {
    listener.emplace(address != nullptr ? address : "[::1]:0");
  } catch (const Error& error) {
    ASSERT_EQ(address, nullptr) << error.what();
    GTEST_SKIP() << error.what();
  }
  EXPECT_THAT(listener->address(), StartsWith("["));
  Pair pair = connect_pair(*listener);
  expect_to_talk(pair);
}

TEST(Listener, RefusesWhatIsNoAddressOfThisHost) {
  for (const auto& [address, words] : {std::pair{"127.0.0.1", "has no port"},
                                       {"", "has no port"},
                                       {"[::1]", "has no port"},
                                       {":7000", "has no host"},
                                       {"::1:7000", "brackets"},
                                       {"127.0.0.1:", "0 to 65535"},
                                       {"127.0.0.1:65536", "0 to 65535"},
                                       {"127.0.0.1:-1", "0 to 65535"},
                                       {"127.0.0.1:80x", "0 to 65535"}}) {
    EXPECT_THAT([&] { Listener{address}; }, fails_with(Fault::invalid_argument, words));
    EXPECT_THAT([&] { comm::connect(address); }, fails_with(Fault::invalid_argument, words));
  }
  EXPECT_THAT([] { Listener{"203.0.113.1:0"}; },
              fails_with(Fault::invalid_argument, "203.0.113.1"));
  EXPECT_THAT([] { Listener(any_port, 0); }, fails_with(Fault::invalid_argument, "backlog"));
}

TEST(Listener, HasItsPortToItselfAndThenGivesItBack) {
  std::string address;
  {
    Listener first(any_port);
    address = first.address();
    EXPECT_THAT([&] { Listener{address}; }, fails_with(Fault::system, "in use"));
    Pair pair = connect_pair(first);
    const Communicator closes_first = std::move(pair.server);
  }
  EXPECT_THAT([&] { comm::connect(address); }, fails_with(Fault::unreachable, address));
  Listener second(address);
  Pair pair = connect_pair(second);
  expect_to_talk(pair);
}

TEST(Request, ThatIsRejectedOrDroppedFailsItsClientAlone) {
  Listener listener(any_port);
  auto rejected = start_connecting(listener.address());
  listener.next().reject();
  EXPECT_THAT([&] { rejected.get(); }, fails_with(Fault::rejected, listener.address()));
  auto dropped = start_connecting(listener.address());
  std::ignore = listener.next();
  EXPECT_THAT([&] { dropped.get(); }, fails_with(Fault::rejected));
  Pair pair = connect_pair(listener);
  expect_to_talk(pair);
}

TEST(Request, OutlivesItsListener) {
  std::optional<Listener> listener(any_port);
  auto client = start_connecting(listener->address());
  Request request = listener->next();
  listener.reset();
  Pair pair{request.accept(), client.get()};
  expect_to_talk(pair);
}

TEST(Backlog, RejectsTheClientsPastItAndThoseLeftWhenTheListenerCloses) {
  std::optional<Listener> listener(std::in_place, any_port, 2);
  std::vector<std::future<Communicator>> clients(3);
  std::ranges::generate(clients, [&] { return start_connecting(listener->address()); });
  const auto take_next_to_end = [&] {
    for (std::size_t index = 0;; index = (index + 1) % clients.size()) {
      if (clients[index].valid() && clients[index].wait_for(1ms) == std::future_status::ready) {
        return clients[index].get();
      }
    }
  };
  EXPECT_THAT(take_next_to_end, fails_with(Fault::rejected, "backlog is full"));
  Pair pair{listener->next().accept(), take_next_to_end()};
  listener.reset();
  EXPECT_THAT(take_next_to_end, fails_with(Fault::rejected, "stopped listening"));
  expect_to_talk(pair);
}

TEST(Backlog, ForgetsAClientWhoseTimeoutHasPassed) {
  Listener listener(any_port, 1);
  EXPECT_THAT([&] { comm::connect(listener.address(), {}, 100ms); },
              fails_with(Fault::unreachable, "timeout"));
  std::this_thread::sleep_for(300ms);
  Pair pair = connect_pair(listener);
  expect_to_talk(pair);
}

/// Bytes that start as its own protocol does, such as zeros, can trip an assertion of UCX's.
TEST(Listener, IsUnharmedByStrangers) {
  Listener listener(any_port, 1);
  Pair before = connect_pair(listener);
  const Stranger silent(listener);
  Stranger(listener).say("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n");
  std::mt19937 random(1);
  for (const std::size_t size : {0, 1, 7, 9, 16, 100, 5000, 100'000}) {
    std::string bytes(size, '\0');
    std::ranges::generate(bytes, std::ref(random));
    Stranger(listener).say(bytes);
  }
  EXPECT_FALSE(listener.next(100ms));
  Pair after = connect_pair(listener);
  expect_to_talk(before);
  expect_to_talk(after);
}

TEST(Listener, KeepsNothingOfConnectionsThatHaveGone) {
  Listener listener(any_port);
  const auto come_and_go = [&](int count) {
    for (int round = 0; round < count; ++round) {
      Pair pair = connect_pair(listener);
      expect_to_talk(pair, round);
      auto rejected = start_connecting(listener.address());
      listener.next().reject();
      rejected.wait();
    }
    EXPECT_FALSE(listener.next(200ms));
  };
  const auto heap = [] { return mallinfo2().uordblks; };
  come_and_go(10);
  const std::size_t descriptors = open_descriptors().size();
  const std::size_t bytes = heap();
  constexpr int rounds = 100;
  come_and_go(rounds);
  EXPECT_LE(open_descriptors().size(), descriptors);
  EXPECT_LT(heap(), bytes + (rounds * 512));
}

}  // namespace
}  // namespace weft::test
