// Memory that the work-items of a group share.
#pragma once

#include <sycl/memory/elements.hpp>

namespace sycl {

class handler;

namespace detail {

/// commands/handler.hpp defines it.
inline abi::Object* group_of(const handler* group);

template <class Self, class T, int Dimensions, access_mode Mode>
class LocalAccessor : public Elements<Self, T, Element<T, Mode, access::address_space::local_space>,
                                      LocalWindow<Dimensions == 0 ? 1 : Dimensions>, Dimensions> {
  static constexpr int rank = Dimensions == 0 ? 1 : Dimensions;

 public:
  template <access::decorated IsDecorated>
  using accessor_ptr = multi_ptr<T, access::address_space::local_space, IsDecorated>;

  using LocalAccessor::Elements::operator=;

  LocalAccessor() = default;
  template <int D = Dimensions, class = std::enable_if_t<D == 0>>
  LocalAccessor(handler& group, const property_list& properties = {}) {
    reserve(range<1>(1), group, properties);
  }
  template <int D = Dimensions, class = std::enable_if_t<(D > 0)>>
  LocalAccessor(range<rank> size, handler& group, const property_list& properties = {}) {
    reserve(size, group, properties);
  }
  template <class Other,
            class = std::enable_if_t<std::is_same_v<const Other, T> && !std::is_const_v<Other>>>
  LocalAccessor(const local_accessor<Other, Dimensions>& other) {
    this->window_ = Inside::window(other);
  }

  __WEFT_THIN local_ptr<T> get_pointer() const noexcept { return local_ptr<T>(this->start()); }
  template <access::decorated IsDecorated>
  __WEFT_THIN accessor_ptr<IsDecorated> get_multi_ptr() const noexcept {
    return accessor_ptr<IsDecorated>(this->start());
  }

 private:
  void reserve(range<rank> size, handler& group, const property_list& properties) {
    this->window_ = {
        Binding(get<abi::Accessor*>(abi::weft_sycl_make_local_accessor, group_of(&group),
                                    bytes_of(size, sizeof(T)), alignof(T), lend(properties).get())),
        size};
  }
};

}  // namespace detail

template <class DataT, int Dimensions>
class local_accessor : public detail::LocalAccessor<local_accessor<DataT, Dimensions>, DataT,
                                                    Dimensions, access_mode::read_write> {
 public:
  using local_accessor::LocalAccessor::LocalAccessor;
  using local_accessor::LocalAccessor::operator=;
};

/// SYCL 1.2.1's form.
template <class DataT, int Dimensions, access_mode Mode, access::placeholder Placeholder>
class accessor<DataT, Dimensions, Mode, target::local, Placeholder>
    : public detail::LocalAccessor<accessor<DataT, Dimensions, Mode, target::local, Placeholder>,
                                   DataT, Dimensions, Mode> {
 public:
  using accessor::LocalAccessor::LocalAccessor;
  using accessor::LocalAccessor::operator=;
};

}  // namespace sycl

template <class T, int Dimensions>
struct std::hash<sycl::local_accessor<T, Dimensions>>
    : sycl::detail::HashByObject<sycl::local_accessor<T, Dimensions>> {};
