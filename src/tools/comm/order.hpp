#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/launcher.hpp"

/// What `weft` shares with weft-ranks, the program that does its work among ranks. That is a
/// program of its own so that `weft` runs where there is no MPI.
namespace weft::tools {

/// The order of `weft bench comm`.
struct BenchOrder {
  std::vector<std::string> operations{"mpi",          "tagged", "active", "stream",  "put",
                                      "notified-put", "get",    "atomic", "barrier", "all-reduce"};
  std::vector<std::uint64_t> sizes{8, 128, 1 << 10, 8 << 10, 64 << 10, 1 << 20};
  std::vector<std::string> waits{"poll", "sleep"};
  std::string transports;
  int threads = 1;
  double seconds = 0.03;  ///< For each figure.
  bool echoes = false;
  bool as_json = false;
};

}  // namespace weft::tools
