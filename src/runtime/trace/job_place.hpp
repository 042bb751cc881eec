#pragma once

#include <string>

namespace weft::trace {

/// This process's place among all the ranks that a launcher has started. Finding it takes no MPI.
struct JobPlace {
  int rank = -1;  ///< If there is no launcher.
  int ranks = 0;
  std::string job;  ///< The same on all its ranks. Not every launcher tells one job from the next.
};

JobPlace find_job_place();

}  // namespace weft::trace
