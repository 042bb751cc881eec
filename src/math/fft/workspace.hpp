#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <new>
#include <vector>

namespace weft::math::fft {

inline constexpr std::int64_t cache_line = 64;

/// Lends arrays of one size. It keeps them between runs, since fresh pages cost as much as a
/// transform, and makes more as threads and overlapping launches need them.
template <class T>
class Workspace {
  struct Free {
    void operator()(T* array) const { operator delete(array, std::align_val_t{cache_line}); }
  };
  using Array = std::unique_ptr<T, Free>;

  struct GiveBack {
    void operator()(T* array) const {
      const std::scoped_lock hold(lender->mutex_);
      lender->spare_.emplace_back(array);
    }

    const Workspace* lender;
  };

 public:
  using Loan = std::unique_ptr<T, GiveBack>;

  explicit Workspace(std::int64_t count) : bytes_(count * sizeof(T)) {}

  [[nodiscard]] Loan borrow() const {
    const std::scoped_lock hold(mutex_);
    if (spare_.empty()) {
      return {static_cast<T*>(operator new(bytes_, std::align_val_t{cache_line})), {this}};
    }
    Loan loan(spare_.back().release(), {this});
    spare_.pop_back();
    return loan;
  }

 private:
  std::size_t bytes_;
  mutable std::mutex mutex_;
  mutable std::vector<Array> spare_;
};

}  // namespace weft::math::fft
