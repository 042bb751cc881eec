#pragma once

#include <sycl/library/atomic_operations.hpp>
#include <sycl/parallelism/async_copy.hpp>
#include <sycl/parallelism/h_item.hpp>

namespace sycl {

template <class T>
struct is_group : std::false_type {};
template <int Dimensions>
struct is_group<group<Dimensions>> : std::true_type {};

template <class T>
inline constexpr bool is_group_v = is_group<T>::value;

template <int Dimensions>
class group : public detail::AsyncCopies<Dimensions> {
  using Here = detail::Here<Dimensions>;

 public:
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using linear_id_type = size_t;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = memory_scope::work_group;

  group() = delete;

  __WEFT_THIN id_type get_group_id() const noexcept { return id_; }
  __WEFT_THIN size_t get_group_id(int dimension) const noexcept { return id_[dimension]; }
  __WEFT_THIN size_t operator[](int dimension) const noexcept { return id_[dimension]; }
  __WEFT_THIN size_t get_group_linear_id() const noexcept {
    return detail::linear_index(id_, groups_);
  }
  __WEFT_THIN range_type get_group_range() const noexcept { return groups_; }
  __WEFT_THIN size_t get_group_range(int dimension) const noexcept { return groups_[dimension]; }
  __WEFT_THIN size_t get_group_linear_range() const noexcept { return groups_.size(); }

  __WEFT_THIN id_type get_local_id() const noexcept { return Here::local_id(); }
  __WEFT_THIN size_t get_local_id(int dimension) const noexcept {
    return __weft_local_id(Dimensions - 1 - dimension);
  }
  __WEFT_THIN size_t get_local_linear_id() const noexcept { return Here::rank(); }
  __WEFT_THIN range_type get_local_range() const noexcept { return size_; }
  __WEFT_THIN size_t get_local_range(int dimension) const noexcept { return size_[dimension]; }
  __WEFT_THIN range_type get_max_local_range() const noexcept { return size_; }
  __WEFT_THIN size_t get_local_linear_range() const noexcept { return size_.size(); }
  __WEFT_THIN bool leader() const noexcept { return Here::rank() == 0; }

  // SYCL 1.2.1 has these.
  __WEFT_THIN id_type get_id() const noexcept { return id_; }
  __WEFT_THIN size_t get_id(int dimension) const noexcept { return id_[dimension]; }
  __WEFT_THIN size_t get_linear_id() const noexcept { return get_group_linear_id(); }
  __WEFT_THIN range_type get_global_range() const noexcept { return groups_ * size_; }
  __WEFT_THIN size_t get_global_range(int dimension) const noexcept {
    return groups_[dimension] * size_[dimension];
  }
  template <access_mode Mode = access_mode::read_write>
  __WEFT_THIN void mem_fence(
      access::fence_space = access::fence_space::global_and_local) const noexcept {
    atomic_fence(memory_order::acq_rel, fence_scope);
  }

  template <class Function>
  __WEFT_THIN void parallel_for_work_item(const Function& function) const noexcept {
    detail::for_each_id<int>(size_, [&](const id_type& at) { function(work_item(at, at, size_)); });
  }

  /// Covers `logical` with copies of the group, which spares each work-item a division.
  template <class Function>
  __WEFT_THIN void parallel_for_work_item(range_type logical,
                                          const Function& function) const noexcept {
    detail::for_each_id<size_t>((logical + size_ - 1) / size_, [&](const id_type& copy) {
      const id_type origin = copy * size_;
      range_type part = size_;
      for (int d = 0; d < Dimensions; ++d) {
        if (part[d] > logical[d] - origin[d]) part[d] = logical[d] - origin[d];
      }
      detail::for_each_id<int>(
          part, [&](const id_type& at) { function(work_item(at, origin + at, logical)); });
    });
  }

  friend __WEFT_THIN bool operator==(const group& a, const group& b) noexcept {
    return a.id_ == b.id_ && a.size_ == b.size_ && a.groups_ == b.groups_;
  }
  friend __WEFT_THIN bool operator!=(const group& a, const group& b) noexcept { return !(a == b); }

 private:
  friend detail::Inside;

  /// In a hierarchical kernel, `size` is not that of the launch's groups.
  __WEFT_THIN explicit group(const range_type& size) noexcept
      : id_(Here::group_id()), size_(size), groups_(Here::groups()) {}

  __WEFT_THIN h_item<Dimensions> work_item(const id_type& physical, const id_type& logical,
                                           const range_type& logical_size) const noexcept {
    using Item = item<Dimensions, false>;
    return {detail::Inside::make<Item>(id_ * size_ + physical, groups_ * size_),
            detail::Inside::make<Item>(logical, logical_size),
            detail::Inside::make<Item>(physical, size_)};
  }

  id_type id_;
  range_type size_;
  range_type groups_;
};

namespace detail {

template <int D>
__WEFT_THIN group<D> this_group() noexcept {
  return Inside::make<group<D>>(Here<D>::group_size());
}

}  // namespace detail
}  // namespace sycl
