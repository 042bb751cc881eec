// sycl_ext_oneapi_non_uniform_groups and sycl_ext_oneapi_tangle: parts of a sub-group.
#pragma once

#include <sycl/library/collectives.hpp>

#define SYCL_EXT_ONEAPI_NON_UNIFORM_GROUPS 1
#define SYCL_EXT_ONEAPI_TANGLE 1

namespace sycl {
namespace detail {

__WEFT_THIN unsigned this_lane() noexcept { return this_sub_group().get_local_linear_id(); }
__WEFT_THIN unsigned count_lanes(unsigned mask) noexcept { return __builtin_popcount(mask); }

/// Any lanes of a warp.
struct Scattered {
  __WEFT_THIN unsigned mask() const { return lanes; }
  __WEFT_THIN unsigned size() const { return count_lanes(lanes); }
  __WEFT_THIN unsigned rank() const { return count_lanes(lanes & ((1U << this_lane()) - 1)); }
  /// Bisects for the lane that has `rank` others below it.
  __WEFT_THIN unsigned lane_of(unsigned rank) const {
    unsigned lane = 0;
    for (unsigned step = sub_group_lanes / 2; step != 0; step /= 2) {
      if (count_lanes(lanes & ((1U << (lane + step)) - 1)) <= rank) lane += step;
    }
    return lane;
  }

  unsigned lanes;
};

/// The aligned run of `Size` lanes around the caller.
template <size_t Size>
struct Adjacent {
  __WEFT_THIN unsigned mask() const { return all_lanes >> (sub_group_lanes - Size) << lane_of(0); }
  __WEFT_THIN unsigned size() const { return Size; }
  __WEFT_THIN unsigned rank() const { return this_lane() % Size; }
  __WEFT_THIN unsigned lane_of(unsigned rank) const {
    return this_lane() / Size * Size + rank % Size;
  }
};

/// One of the parts into which a group was divided.
template <class Members>
class WarpPart {
 public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  __WEFT_THIN linear_id_type get_group_linear_id() const { return index_; }
  __WEFT_THIN linear_id_type get_local_linear_id() const { return members_.rank(); }
  __WEFT_THIN linear_id_type get_group_linear_range() const { return parts_; }
  __WEFT_THIN linear_id_type get_local_linear_range() const { return members_.size(); }
  __WEFT_THIN id_type get_group_id() const { return index_; }
  __WEFT_THIN id_type get_local_id() const { return members_.rank(); }
  __WEFT_THIN range_type get_group_range() const { return parts_; }
  __WEFT_THIN range_type get_local_range() const { return members_.size(); }
  __WEFT_THIN bool leader() const { return members_.rank() == 0; }

 protected:
  __WEFT_THIN WarpPart(Members members, unsigned index, unsigned parts)
      : members_(members), index_(index), parts_(parts) {}

 private:
  template <class>
  friend struct Lanes;

  Members members_;
  unsigned index_;
  unsigned parts_;
};

template <class Part>
struct Lanes {
  static __WEFT_THIN unsigned mask(const Part& part) { return part.members_.mask(); }
  static __WEFT_THIN unsigned of_rank(const Part& part, unsigned rank) {
    return part.members_.lane_of(rank);
  }
};

}  // namespace detail

namespace ext::oneapi::experimental {

template <class ParentGroup>
class fragment : public sycl::detail::WarpPart<sycl::detail::Scattered> {
 protected:
  friend sycl::detail::Inside;

  __WEFT_THIN fragment(unsigned lanes, unsigned index, unsigned parts)
      : WarpPart({lanes}, index, parts) {}
};

template <size_t ChunkSize, class ParentGroup>
class chunk : public sycl::detail::WarpPart<sycl::detail::Adjacent<ChunkSize>> {
  static_assert(ChunkSize != 0 && sycl::detail::sub_group_lanes % ChunkSize == 0,
                "a chunk has 1, 2, 4, 8, 16 or 32 work-items");

 public:
  __WEFT_THIN operator fragment<ParentGroup>() const {
    return sycl::detail::Inside::make<fragment<ParentGroup>>(
        sycl::detail::Lanes<chunk>::mask(*this), this->get_group_linear_id(),
        this->get_group_linear_range());
  }

 private:
  friend sycl::detail::Inside;

  __WEFT_THIN explicit chunk(const ParentGroup& parent)
      : chunk::WarpPart({}, parent.get_local_linear_id() / ChunkSize,
                        parent.get_local_linear_range() / ChunkSize) {}
};

template <class ParentGroup>
class tangle : public sycl::detail::WarpPart<sycl::detail::Scattered> {
  friend sycl::detail::Inside;

  __WEFT_THIN explicit tangle(unsigned lanes) : WarpPart({lanes}, 0, 1) {}
};

/// The extension's first version has this as a type of its own.
class opportunistic_group : public fragment<sub_group> {
  friend sycl::detail::Inside;

  __WEFT_THIN explicit opportunistic_group(unsigned lanes) : fragment(lanes, 0, 1) {}
};

template <class T>
struct is_fixed_topology_group : std::false_type {};
template <int Dimensions>
struct is_fixed_topology_group<group<Dimensions>> : std::true_type {};
template <>
struct is_fixed_topology_group<sub_group> : std::true_type {};
template <class T>
inline constexpr bool is_fixed_topology_group_v = is_fixed_topology_group<T>::value;

template <class T>
struct is_user_constructed_group
    : std::bool_constant<is_group_v<T> && !is_fixed_topology_group_v<T>> {};
template <class T>
inline constexpr bool is_user_constructed_group_v = is_user_constructed_group<T>::value;

template <class ParentGroup,
          std::enable_if_t<ParentGroup::fence_scope == memory_scope::sub_group, int> = 0>
__WEFT_THIN fragment<ParentGroup> binary_partition(ParentGroup parent, bool predicate) {
  const unsigned lanes =
      __weft_warp_match(sycl::detail::Lanes<ParentGroup>::mask(parent), predicate);
  return sycl::detail::Inside::make<fragment<ParentGroup>>(lanes, predicate ? 1U : 0U, 2U);
}

template <size_t ChunkSize>
__WEFT_THIN chunk<ChunkSize, sub_group> chunked_partition(sub_group parent) {
  sycl::detail::wait_for_all(parent);
  return sycl::detail::Inside::make<chunk<ChunkSize, sub_group>>(parent);
}

template <size_t ChunkSize, size_t ParentSize, class Grandparent>
__WEFT_THIN auto chunked_partition(chunk<ParentSize, Grandparent> parent) {
  static_assert(ChunkSize <= ParentSize, "a chunk cannot be larger than its parent");
  sycl::detail::wait_for_all(parent);
  return sycl::detail::Inside::make<chunk<ChunkSize, decltype(parent)>>(parent);
}

/// Only a CPU is sure to bring together all lanes that take the same way.
__WEFT_THIN tangle<sub_group> entangle(sub_group) {
  return sycl::detail::Inside::make<tangle<sub_group>>(__weft_warp_active());
}

namespace this_work_item {
__WEFT_THIN opportunistic_group get_opportunistic_group() {
  return sycl::detail::Inside::make<opportunistic_group>(__weft_warp_active());
}
}  // namespace this_work_item

// The names of the extension's first version.

namespace this_kernel {
using this_work_item::get_opportunistic_group;
}

template <class ParentGroup>
using ballot_group = fragment<ParentGroup>;
template <size_t PartitionSize, class ParentGroup>
using fixed_size_group = chunk<PartitionSize, ParentGroup>;
template <class ParentGroup>
using tangle_group = tangle<ParentGroup>;

__WEFT_THIN ballot_group<sub_group> get_ballot_group(sub_group parent, bool predicate) {
  return binary_partition(parent, predicate);
}
template <size_t PartitionSize>
__WEFT_THIN fixed_size_group<PartitionSize, sub_group> get_fixed_size_group(sub_group parent) {
  return chunked_partition<PartitionSize>(parent);
}
__WEFT_THIN tangle_group<sub_group> get_tangle_group(sub_group parent) { return entangle(parent); }

}  // namespace ext::oneapi::experimental

template <class Parent>
struct is_group<ext::oneapi::experimental::fragment<Parent>> : std::true_type {};
template <size_t Size, class Parent>
struct is_group<ext::oneapi::experimental::chunk<Size, Parent>> : std::true_type {};
template <class Parent>
struct is_group<ext::oneapi::experimental::tangle<Parent>> : std::true_type {};
template <>
struct is_group<ext::oneapi::experimental::opportunistic_group> : std::true_type {};

}  // namespace sycl
