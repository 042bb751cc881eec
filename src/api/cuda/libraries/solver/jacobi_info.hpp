#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "api/cuda/libraries/solver/cusolver.hpp"
#include "math/solver/jacobi.hpp"

namespace weft::cuda::solver {

/// Where the work of one call leaves word of how it went.
class JacobiReport {
 public:
  void write(math::solver::JacobiOutcome outcome) {
    const std::scoped_lock hold(mutex_);
    outcome_ = outcome;
  }

  [[nodiscard]] std::optional<math::solver::JacobiOutcome> read() const {
    const std::scoped_lock hold(mutex_);
    return outcome_;
  }

 private:
  mutable std::mutex mutex_;
  std::optional<math::solver::JacobiOutcome> outcome_;
};

class JacobiInfo {
 public:
  static constexpr cusolverStatus_t invalid = invalid_value;

  struct LastCall {
    bool was_batched = false;
    std::shared_ptr<JacobiReport> report;  ///< Null if it makes no sweeps.
  };

  /// Calls on several threads may share an info.
  void remember(LastCall call) {
    const std::scoped_lock hold(mutex_);
    last_call_ = std::move(call);
  }

  [[nodiscard]] LastCall last_call() const {
    const std::scoped_lock hold(mutex_);
    return last_call_;
  }

  math::solver::JacobiSettings settings;

 private:
  mutable std::mutex mutex_;
  LastCall last_call_;
};

struct EigenInfo : JacobiInfo {
  using Handle = syevjInfo_t;
  static constexpr const char* noun = "syevjInfo_t";
};

struct SvdInfo : JacobiInfo {
  using Handle = gesvdjInfo_t;
  static constexpr const char* noun = "gesvdjInfo_t";
};

}  // namespace weft::cuda::solver
