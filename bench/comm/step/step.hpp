#pragma once

#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <vector>

/// The step that both programs run, on pairs of ranks. One kernel makes an edge from a rank's
/// values, the two swap edges, and another kernel mixes the halo into the values.
namespace step {

/// Of four bytes each, in an edge.
inline constexpr std::array<unsigned, 3> element_counts{2, 512, 2048};
inline constexpr unsigned largest_group = 256;

inline constexpr int steps_per_round = 2000;
inline constexpr int rounds = 11;

inline int own_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

inline int partner() { return own_rank() ^ 1; }

inline void require(bool holds, const char* complaint) {
  if (!holds) {
    std::fprintf(stderr, "step: %s\n", complaint);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  }
}

inline std::vector<unsigned> first_values(int rank, unsigned count) {
  std::vector<unsigned> values(count);
  for (unsigned index = 0; index < count; ++index) {
    values[index] = ((rank + 1) * 1'000'003) + index;
  }
  return values;
}

/// Runs `round` once to warm up and then `rounds` times. Returns the median, in microseconds a
/// step.
template <class Round>
double time_rounds(Round round) {
  round();
  std::array<double, rounds> times{};
  for (double& time : times) {
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    round();
    time = (MPI_Wtime() - start) * 1e6 / steps_per_round;
  }
  MPI_Allreduce(MPI_IN_PLACE, times.data(), rounds, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  std::ranges::sort(times);
  return times[rounds / 2];
}

/// Prints the time, if `values` are what the host gets by taking the same steps for both ranks.
inline void report(const char* name, const std::vector<unsigned>& values, double microseconds) {
  std::vector<unsigned> ours = first_values(own_rank(), values.size());
  std::vector<unsigned> theirs = first_values(partner(), values.size());
  for (int done = 0; done < (rounds + 1) * steps_per_round; ++done) {
    for (unsigned index = 0; index < values.size(); ++index) {
      const unsigned our_edge = (ours[index] >> 7) + index;
      ours[index] = (ours[index] * 5) + (theirs[index] >> 7) + index;
      theirs[index] = (theirs[index] * 5) + our_edge;
    }
  }
  require(values == ours, "the results are wrong");
  if (own_rank() == 0) {
    std::printf("%s\t%zu\t%.2f\n", name, values.size() * sizeof(unsigned), microseconds);
  }
}

/// Calls `measure` for each size, between the start and the end of MPI.
inline void for_each_size(void (*measure)(unsigned count)) {
  MPI_Init(nullptr, nullptr);
  int ranks = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  require(ranks % 2 == 0, "start an even number of ranks");
  std::ranges::for_each(element_counts, measure);
  MPI_Finalize();
}

}  // namespace step
