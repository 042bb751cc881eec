#pragma once

#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

/// What `weft` shares with weft-ranks, the program that does its work among ranks. That is a
/// program of its own so that `weft` runs where there is no MPI.
namespace weft::tools {

/// The order of `weft bench comm`.
struct BenchPlan {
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

/// The rank that a launcher gave this process. Empty if none started it.
inline std::optional<std::string> launched_rank() {
  for (const char* name : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "PALS_RANKID"}) {
    if (const char* rank = std::getenv(name)) {
      return rank;
    }
  }
  return std::nullopt;
}

}  // namespace weft::tools
