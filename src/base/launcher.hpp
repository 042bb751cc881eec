#pragma once

#include <string>

namespace weft {

/// This process's place among all the ranks that a launcher such as mpirun has started. Finding it
/// takes no MPI.
struct JobPlace {
  int rank = -1;    ///< If there is no launcher.
  int ranks = 0;    ///< If it does not say.
  std::string job;  ///< The same on all its ranks. Not every launcher tells one job from the next.

  [[nodiscard]] bool is_launched() const { return rank >= 0; }
};

JobPlace find_job_place();

}  // namespace weft
