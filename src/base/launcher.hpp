#pragma once

#include <cstdlib>
#include <optional>
#include <string>

namespace weft {

/// This process's rank, if a launcher such as mpirun has started it.
inline std::optional<std::string> launched_rank() {
  for (const char* name : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "PALS_RANKID"}) {
    if (const char* rank = std::getenv(name)) {
      return rank;
    }
  }
  return std::nullopt;
}

}  // namespace weft
