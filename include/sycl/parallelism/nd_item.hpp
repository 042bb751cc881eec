#pragma once

#include <sycl/parallelism/nd_range.hpp>
#include <sycl/parallelism/sub_group.hpp>

namespace sycl {

/// It holds nothing, and always speaks of the work-item that asks.
template <int Dimensions = 1>
class nd_item : public detail::AsyncCopies<Dimensions> {
  using Here = detail::Here<Dimensions>;
  using Id = id<Dimensions>;
  using Range = range<Dimensions>;

 public:
  static constexpr int dimensions = Dimensions;

  nd_item() = delete;

  __WEFT_THIN Id get_global_id() const noexcept { return Here::global_id(); }
  __WEFT_THIN size_t get_global_id(int dimension) const noexcept {
    return __weft_global_id(Dimensions - 1 - dimension);
  }
  __WEFT_THIN size_t get_global_linear_id() const noexcept {
    return detail::linear_index(Here::global_id() - Here::offset(), get_global_range());
  }
  __WEFT_THIN Range get_global_range() const noexcept {
    return Here::groups() * Here::group_size();
  }
  __WEFT_THIN size_t get_global_range(int dimension) const noexcept {
    return get_group_range(dimension) * get_local_range(dimension);
  }

  __WEFT_THIN Id get_local_id() const noexcept { return Here::local_id(); }
  __WEFT_THIN size_t get_local_id(int dimension) const noexcept {
    return __weft_local_id(Dimensions - 1 - dimension);
  }
  __WEFT_THIN size_t get_local_linear_id() const noexcept { return Here::rank(); }
  __WEFT_THIN Range get_local_range() const noexcept { return Here::group_size(); }
  __WEFT_THIN size_t get_local_range(int dimension) const noexcept {
    return __weft_local_size(Dimensions - 1 - dimension);
  }

  __WEFT_THIN group<Dimensions> get_group() const noexcept {
    return detail::this_group<Dimensions>();
  }
  __WEFT_THIN size_t get_group(int dimension) const noexcept {
    return __weft_group_id(Dimensions - 1 - dimension);
  }
  __WEFT_THIN size_t get_group_linear_id() const noexcept {
    return detail::linear_index(Here::group_id(), Here::groups());
  }
  __WEFT_THIN Range get_group_range() const noexcept { return Here::groups(); }
  __WEFT_THIN size_t get_group_range(int dimension) const noexcept {
    return __weft_group_count(Dimensions - 1 - dimension);
  }
  __WEFT_THIN sub_group get_sub_group() const noexcept { return detail::this_sub_group(); }

  __WEFT_THIN Id get_offset() const noexcept { return Here::offset(); }
  __WEFT_THIN nd_range<Dimensions> get_nd_range() const noexcept {
    return {get_global_range(), get_local_range(), get_offset()};
  }

  // SYCL 1.2.1 has these two.
  __WEFT_THIN void barrier(
      access::fence_space = access::fence_space::global_and_local) const noexcept {
    __weft_barrier();
  }
  template <access_mode Mode = access_mode::read_write>
  __WEFT_THIN void mem_fence(
      access::fence_space = access::fence_space::global_and_local) const noexcept {
    atomic_fence(memory_order::acq_rel, memory_scope::work_group);
  }

  friend __WEFT_THIN bool operator==(const nd_item&, const nd_item&) noexcept { return true; }
  friend __WEFT_THIN bool operator!=(const nd_item&, const nd_item&) noexcept { return false; }

 private:
  friend detail::Inside;

  __WEFT_THIN explicit nd_item(std::nullptr_t) noexcept {}
};

namespace detail {

template <int D>
__WEFT_THIN nd_item<D> this_nd_item() noexcept {
  return Inside::make<nd_item<D>>(nullptr);
}

}  // namespace detail
}  // namespace sycl
