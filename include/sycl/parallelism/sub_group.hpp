#pragma once

#include <sycl/parallelism/group.hpp>

namespace sycl {

/// A warp: work-items that follow each other in their group. Only the last may be short.
class sub_group {
 public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  sub_group() = delete;

  __WEFT_THIN linear_id_type get_group_linear_id() const noexcept { return rank() / lanes; }
  __WEFT_THIN linear_id_type get_local_linear_id() const noexcept { return rank() % lanes; }
  __WEFT_THIN linear_id_type get_group_linear_range() const noexcept {
    return (items() + lanes - 1) / lanes;
  }
  __WEFT_THIN linear_id_type get_local_linear_range() const noexcept {
    const linear_id_type rest = items() - get_group_linear_id() * lanes;
    return rest < lanes ? rest : lanes;
  }
  __WEFT_THIN id_type get_group_id() const noexcept { return get_group_linear_id(); }
  __WEFT_THIN id_type get_local_id() const noexcept { return get_local_linear_id(); }
  __WEFT_THIN range_type get_group_range() const noexcept { return get_group_linear_range(); }
  __WEFT_THIN range_type get_local_range() const noexcept { return get_local_linear_range(); }
  __WEFT_THIN range_type get_max_local_range() const noexcept { return lanes; }
  __WEFT_THIN bool leader() const noexcept { return get_local_linear_id() == 0; }

  // A work-item can only get hold of its own.
  friend __WEFT_THIN bool operator==(const sub_group&, const sub_group&) noexcept { return true; }
  friend __WEFT_THIN bool operator!=(const sub_group&, const sub_group&) noexcept { return false; }

 private:
  friend detail::Inside;

  static constexpr linear_id_type lanes = detail::sub_group_lanes;

  __WEFT_THIN explicit sub_group(std::nullptr_t) noexcept {}

  static __WEFT_THIN linear_id_type rank() noexcept {
    return static_cast<linear_id_type>(detail::Here<3>::rank());
  }
  static __WEFT_THIN linear_id_type items() noexcept {
    return static_cast<linear_id_type>(detail::Here<3>::items());
  }
};

template <>
struct is_group<sub_group> : std::true_type {};

namespace detail {

__WEFT_THIN sub_group this_sub_group() noexcept { return Inside::make<sub_group>(nullptr); }

}  // namespace detail
}  // namespace sycl
