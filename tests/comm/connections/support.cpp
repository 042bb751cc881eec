#include "comm/connections/support.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>

namespace weft::test {
namespace {

[[noreturn]] void play(std::string_view role, const std::string& address) {
  {
    Communicator connection = comm::connect(address);
    while (role == "stay") {
      pause();
    }
    const std::vector<char> piece(eager_limit, 'x');
    for (std::size_t count = 0; count < Client::farewell_pieces; ++count) {
      connection.write(piece, server_rank).wait();
    }
  }
  _exit(EXIT_SUCCESS);
}

}  // namespace

Pair connect_pair(Listener& listener, const std::string& address) {
  auto client = start_connecting(address.empty() ? listener.address() : address);
  Communicator server = listener.next().accept();
  return {std::move(server), client.get()};
}

void expect_to_talk(Pair& pair, int number) {
  int there = 0;
  int back = 0;
  pair.client.send(one(number), server_rank, 0).wait();
  pair.server.receive(one(there), client_rank, 0).wait();
  pair.server.send(one(there), client_rank, 0).wait();
  pair.client.receive(one(back), server_rank, 0).wait();
  EXPECT_EQ(back, number);
}

Client::Client(const char* role, const std::string& address) {
  const std::array<const char*, 5> words{"/proc/self/exe", "--client", role, address.c_str()};
  if (const int error = posix_spawn(&pid_, words[0], nullptr, nullptr,
                                    const_cast<char* const*>(words.data()), environ)) {
    throw std::system_error(error, std::generic_category(), "posix_spawn");
  }
}

Client::~Client() {
  if (pid_ != 0) {
    signal(SIGKILL);
    wait();
  }
}

void Client::signal(int number) const { kill(pid_, number); }

int Client::wait() {
  int status = 0;
  waitpid(std::exchange(pid_, 0), &status, 0);
  return status;
}

}  // namespace weft::test

/// Nothing here starts MPI.
int main(int argc, char** argv) {
  alarm(120);
  if (argc == 4 && std::string_view(argv[1]) == "--client") {
    weft::test::play(argv[2], argv[3]);
  }
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
