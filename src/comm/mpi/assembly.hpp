#pragma once

#include <mpi.h>

#include <functional>
#include <vector>

#include "comm/transport.hpp"

namespace weft::comm::mpi {

/// The ranks of an MPI communicator, while they set up one of Weft's. All functions are collective.
class Assembly {
 public:
  /// Sleeps until all have come, where MPI's own collectives would spin.
  explicit Assembly(MPI_Comm comm);

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }

  std::vector<std::vector<std::byte>> all_gather(Bytes own);

  /// Runs `step`, which may gather. If it throws on any rank, this throws an Error on all of them:
  /// the others hear of it in their next gather, so none is left waiting.
  void all_or_none(const std::function<void()>& step);

 private:
  struct Contribution {
    bool is_refusal;
    std::vector<std::byte> bytes;
  };

  std::vector<Contribution> exchange(bool is_refusal, Bytes own);

  MPI_Comm comm_;
  int rank_ = 0;
  int size_ = 1;
  bool has_heard_refusal_ = false;
};

}  // namespace weft::comm::mpi
