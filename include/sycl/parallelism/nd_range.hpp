#pragma once

#include <sycl/parallelism/id.hpp>

namespace sycl {

template <int Dimensions = 1>
class nd_range {
 public:
  static constexpr int dimensions = Dimensions;

  __WEFT_THIN constexpr nd_range(range<Dimensions> global_size, range<Dimensions> local_size,
                                 id<Dimensions> offset = {}) noexcept
      : global_(global_size), local_(local_size), offset_(offset) {}

  __WEFT_THIN constexpr range<Dimensions> get_global_range() const noexcept { return global_; }
  __WEFT_THIN constexpr range<Dimensions> get_local_range() const noexcept { return local_; }
  __WEFT_THIN constexpr range<Dimensions> get_group_range() const noexcept {
    return global_ / local_;
  }
  __WEFT_THIN constexpr id<Dimensions> get_offset() const noexcept { return offset_; }

  friend __WEFT_THIN constexpr bool operator==(const nd_range& a, const nd_range& b) noexcept {
    return a.global_ == b.global_ && a.local_ == b.local_ && a.offset_ == b.offset_;
  }
  friend __WEFT_THIN constexpr bool operator!=(const nd_range& a, const nd_range& b) noexcept {
    return !(a == b);
  }

 private:
  range<Dimensions> global_;
  range<Dimensions> local_;
  id<Dimensions> offset_;
};

}  // namespace sycl
