#pragma once

#include <sycl/detail/glue.hpp>
#include <sycl/parallelism/id.hpp>

namespace sycl {

template <int Dimensions, bool WithOffset>
class item {
 public:
  static constexpr int dimensions = Dimensions;

  item() = delete;

  __WEFT_THIN id<Dimensions> get_id() const noexcept { return id_; }
  __WEFT_THIN size_t get_id(int dimension) const noexcept { return id_[dimension]; }
  __WEFT_THIN size_t operator[](int dimension) const noexcept { return id_[dimension]; }
  __WEFT_THIN range<Dimensions> get_range() const noexcept { return range_; }
  __WEFT_THIN size_t get_range(int dimension) const noexcept { return range_[dimension]; }
  __WEFT_THIN size_t get_linear_id() const noexcept {
    return detail::linear_index(id_ - offset_, range_);
  }
  template <bool Has = WithOffset, std::enable_if_t<Has, int> = 0>
  __WEFT_THIN id<Dimensions> get_offset() const noexcept {
    return offset_;
  }

  template <bool Wanted, std::enable_if_t<Wanted && !WithOffset, int> = 0>
  __WEFT_THIN operator item<Dimensions, Wanted>() const noexcept {
    return {id_, range_, offset_};
  }
  __WEFT_THIN operator detail::IndexIf1D<Dimensions>() const noexcept { return id_[0]; }

  friend __WEFT_THIN bool operator==(const item& a, const item& b) noexcept {
    return a.id_ == b.id_ && a.range_ == b.range_ && a.offset_ == b.offset_;
  }
  friend __WEFT_THIN bool operator!=(const item& a, const item& b) noexcept { return !(a == b); }

 private:
  friend detail::Inside;
  friend item<Dimensions, !WithOffset>;

  __WEFT_THIN item(const id<Dimensions>& at, const range<Dimensions>& extent,
                   const id<Dimensions>& offset = {}) noexcept
      : id_(at), range_(extent), offset_(offset) {}

  id<Dimensions> id_;
  range<Dimensions> range_;
  id<Dimensions> offset_;
};

}  // namespace sycl
