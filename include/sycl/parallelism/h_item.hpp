// The work-items of a hierarchical kernel. One real work-item runs each group, and these are the
// trips of its loops. So the variables of the group's scope are shared without further ado.
#pragma once

#include <sycl/parallelism/item.hpp>

namespace sycl {

template <int Dimensions = 1>
class group;

template <int Dimensions>
class h_item {
  using Item = item<Dimensions, false>;
  using Id = id<Dimensions>;
  using Range = range<Dimensions>;

 public:
  static constexpr int dimensions = Dimensions;

  h_item() = delete;

#define __WEFT_VIEW(name, member)                                                                \
  __WEFT_THIN Item get_##name() const noexcept { return member; }                                \
  __WEFT_THIN Id get_##name##_id() const noexcept { return member.get_id(); }                    \
  __WEFT_THIN size_t get_##name##_id(int dimension) const noexcept { return member[dimension]; } \
  __WEFT_THIN Range get_##name##_range() const noexcept { return member.get_range(); }           \
  __WEFT_THIN size_t get_##name##_range(int dimension) const noexcept {                          \
    return member.get_range(dimension);                                                          \
  }
  __WEFT_VIEW(global, global_)
  __WEFT_VIEW(local, logical_)
  __WEFT_VIEW(logical_local, logical_)
  __WEFT_VIEW(physical_local, physical_)
#undef __WEFT_VIEW

  friend __WEFT_THIN bool operator==(const h_item& a, const h_item& b) noexcept {
    return a.global_ == b.global_ && a.logical_ == b.logical_ && a.physical_ == b.physical_;
  }
  friend __WEFT_THIN bool operator!=(const h_item& a, const h_item& b) noexcept {
    return !(a == b);
  }

 private:
  friend group<Dimensions>;

  __WEFT_THIN h_item(const Item& global, const Item& logical, const Item& physical) noexcept
      : global_(global), logical_(logical), physical_(physical) {}

  Item global_;
  Item logical_;
  Item physical_;
};

template <class T, int Dimensions = 1>
class private_memory {
 public:
  __WEFT_THIN private_memory(const group<Dimensions>&) {}

  __WEFT_THIN T& operator()(const h_item<Dimensions>& item) {
    return values_[item.get_physical_local().get_linear_id()];
  }

 private:
  T values_[detail::most_group_items];
};

namespace detail {

/// With `int` as the `Counter`, the optimiser knows that an id which is put in one does not wrap.
template <class Counter, int D, class Function>
__WEFT_THIN void for_each_id(const range<D>& extent, const Function& function) {
  for (Counter i = 0; i < static_cast<Counter>(extent[0]); ++i) {
    if constexpr (D == 1) {
      function(id<1>(i));
    } else {
      for (Counter j = 0; j < static_cast<Counter>(extent[1]); ++j) {
        if constexpr (D == 2) {
          function(id<2>(i, j));
        } else {
          for (Counter k = 0; k < static_cast<Counter>(extent[2]); ++k) function(id<3>(i, j, k));
        }
      }
    }
  }
}

}  // namespace detail
}  // namespace sycl
