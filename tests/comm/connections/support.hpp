#pragma once

#include <sys/types.h>

#include <chrono>
#include <future>
#include <string>

#include "comm/harness/ranks.hpp"

namespace weft::test {

using namespace comm;
using namespace std::chrono_literals;

inline constexpr const char* any_port = "127.0.0.1:0";

inline std::string port_of(const std::string& address) {
  return address.substr(address.rfind(':') + 1);
}

inline std::future<Communicator> start_connecting(const std::string& address) {
  return std::async(std::launch::async, [address] { return comm::connect(address); });
}

/// Both ends of a connection, in this process.
struct Pair {
  Communicator server;
  Communicator client;
};
Pair connect_pair(Listener& listener, const std::string& address = "");

void expect_to_talk(Pair& pair, int number = 42);

/// This program again, as a client that connects and then plays `role`.
class Client {
 public:
  /// What the role "leave" writes before it goes.
  static constexpr std::size_t farewell_pieces = 500;

  Client(const char* role, const std::string& address);
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client();

  void signal(int number) const;
  /// Returns its status, as waitpid gives it.
  int wait();

 private:
  pid_t pid_ = 0;
};

}  // namespace weft::test
