// Pointers that name their address space. Each holds a generic pointer, whatever its decoration:
// the compiler infers address spaces by itself.
#pragma once

#include <cstddef>
#include <iterator>
#include <sycl/memory/access.hpp>
#include <type_traits>

namespace sycl {

template <typename T>
struct remove_decoration {
  using type = T;
};
template <typename T>
using remove_decoration_t = typename remove_decoration<T>::type;

template <typename ElementType, access::address_space Space,
          access::decorated DecorateAddress = access::decorated::legacy>
class multi_ptr;

namespace detail {

/// What a pointer to an object has, and a pointer to `void` lacks.
template <class Pointer, class T, bool = std::is_void_v<T>>
class Dereferenceable {};

template <class Pointer, class T>
class Dereferenceable<Pointer, T, false> {
 public:
  using reference = T&;
  using reference_t = T&;
  using const_reference_t = const T&;
  using iterator_category = std::random_access_iterator_tag;

  __WEFT_THIN T& operator*() const { return *address(); }
  __WEFT_THIN T* operator->() const { return address(); }
  __WEFT_THIN T& operator[](std::ptrdiff_t index) const { return address()[index]; }

  /// A hint, which is taken for the first element. The hardware follows a run from there.
  __WEFT_THIN void prefetch(size_t count) const {
    if (count != 0) __builtin_prefetch(const_cast<const std::remove_cv_t<T>*>(address()));
  }

  friend __WEFT_THIN Pointer operator+(const Pointer& pointer, std::ptrdiff_t step) {
    return Pointer(pointer.get() + step);
  }
  friend __WEFT_THIN Pointer operator+(std::ptrdiff_t step, const Pointer& pointer) {
    return Pointer(pointer.get() + step);
  }
  friend __WEFT_THIN Pointer operator-(const Pointer& pointer, std::ptrdiff_t step) {
    return Pointer(pointer.get() - step);
  }
  friend __WEFT_THIN Pointer& operator+=(Pointer& pointer, std::ptrdiff_t step) {
    return pointer = pointer + step;
  }
  friend __WEFT_THIN Pointer& operator-=(Pointer& pointer, std::ptrdiff_t step) {
    return pointer = pointer - step;
  }
  friend __WEFT_THIN Pointer& operator++(Pointer& pointer) { return pointer += 1; }
  friend __WEFT_THIN Pointer& operator--(Pointer& pointer) { return pointer -= 1; }
  friend __WEFT_THIN Pointer operator++(Pointer& pointer, int) { return ++pointer - 1; }
  friend __WEFT_THIN Pointer operator--(Pointer& pointer, int) { return --pointer + 1; }

 private:
  __WEFT_THIN T* address() const { return static_cast<const Pointer*>(this)->get(); }
};

/// Whether `From*` becomes `To*` by gaining const or losing its type.
template <class From, class To>
inline constexpr bool decays_to = (std::is_void_v<To> || std::is_same_v<const From, const To>) &&
                                  (std::is_const_v<To> || !std::is_const_v<From>);

constexpr addrspace space_of(target where) {
  if (where == target::local) return addrspace::local_space;
  return where == target::constant_buffer ? addrspace::constant_space : addrspace::global_space;
}

constexpr bool encloses(addrspace outer, addrspace inner) {
  return outer == inner ||
         (outer == addrspace::generic_space && inner != addrspace::constant_space);
}

/// The elements as an accessor shows them.
template <class T, access_mode Mode>
using ValueIn = std::conditional_t<Mode == access_mode::read, const T, T>;

}  // namespace detail

template <typename ElementType, access::address_space Space, access::decorated DecorateAddress>
class multi_ptr
    : public detail::Dereferenceable<multi_ptr<ElementType, Space, DecorateAddress>, ElementType> {
  static constexpr bool is_legacy = DecorateAddress == access::decorated::legacy;

  template <class T, addrspace From>
  static constexpr bool can_view =
      detail::encloses(Space, From) && detail::decays_to<T, ElementType>;

  /// SYCL 1.2.1 gave pointers to mutable data even for accessors that only read.
  template <class T, access_mode Mode, target Target>
  static constexpr bool can_view_accessor =
      Target != target::host_task && Target != target::host_buffer &&
      can_view<std::conditional_t<is_legacy || Target == target::constant_buffer, T,
                                  detail::ValueIn<T, Mode>>,
               detail::space_of(Target)>;

  template <class T, addrspace From>
  static constexpr bool converts_from = From == Space && detail::decays_to<T, ElementType>;

  /// From `void` to a type, or from the generic space to a named one.
  template <class T, addrspace From>
  static constexpr bool casts_from =
      From == Space ? !std::is_void_v<ElementType> && std::is_void_v<T> &&
                          (std::is_const_v<ElementType> || !std::is_const_v<T>)
                    : detail::encloses(From, Space) && detail::decays_to<T, ElementType>;

 public:
  static constexpr bool is_decorated = DecorateAddress == access::decorated::yes;
  static constexpr access::address_space address_space = Space;

  using value_type = ElementType;
  using pointer = ElementType*;
  using difference_type = std::ptrdiff_t;
  using element_type = ElementType;
  using pointer_t = ElementType*;
  using const_pointer_t = const ElementType*;

  multi_ptr() = default;
  __WEFT_THIN multi_ptr(std::nullptr_t) {}

  template <bool Legacy = is_legacy, std::enable_if_t<!Legacy, int> = 0>
  __WEFT_THIN explicit multi_ptr(pointer address) : address_(address) {}
  template <bool Legacy = is_legacy, std::enable_if_t<Legacy, int> = 0>
  __WEFT_THIN multi_ptr(pointer address) : address_(address) {}

  template <class T, addrspace From, access::decorated Decorated,
            std::enable_if_t<converts_from<T, From>, int> = 0>
  __WEFT_THIN multi_ptr(const multi_ptr<T, From, Decorated>& other) : address_(other.get()) {}

  template <class T, addrspace From, access::decorated Decorated,
            std::enable_if_t<casts_from<T, From>, long> = 0>
  __WEFT_THIN explicit multi_ptr(const multi_ptr<T, From, Decorated>& other)
      : address_(static_cast<pointer>(other.get())) {}

  template <class T, int Dimensions, access_mode Mode, target Target,
            access::placeholder IsPlaceholder,
            std::enable_if_t<can_view_accessor<T, Mode, Target>, int> = 0>
  __WEFT_THIN multi_ptr(const accessor<T, Dimensions, Mode, Target, IsPlaceholder>& source)
      : address_(const_cast<T*>(source.template get_multi_ptr<access::decorated::no>().get())) {}

  template <class T, int Dimensions, std::enable_if_t<can_view<T, addrspace::local_space>, int> = 0>
  __WEFT_THIN multi_ptr(const local_accessor<T, Dimensions>& source)
      : address_(source.template get_multi_ptr<access::decorated::no>().get()) {}

  template <addrspace From, access::decorated Decorated,
            std::enable_if_t<From != Space && detail::encloses(Space, From), int> = 0>
  __WEFT_THIN multi_ptr& operator=(const multi_ptr<ElementType, From, Decorated>& other) {
    address_ = other.get();
    return *this;
  }

  __WEFT_THIN pointer get() const { return address_; }
  __WEFT_THIN pointer get_raw() const { return address_; }
  __WEFT_THIN pointer get_decorated() const { return address_; }
  __WEFT_THIN operator pointer() const { return address_; }

  // The overloads for a raw pointer serve `nullptr` too.
#define __WEFT_COMPARISON(op)                                                        \
  template <class T, addrspace Other, access::decorated Decorated>                   \
  friend __WEFT_THIN bool operator op(const multi_ptr& left,                         \
                                      const multi_ptr<T, Other, Decorated>& right) { \
    return left.get() op right.get();                                                \
  }                                                                                  \
  friend __WEFT_THIN bool operator op(const multi_ptr& left, pointer right) {        \
    return left.get() op right;                                                      \
  }                                                                                  \
  friend __WEFT_THIN bool operator op(pointer left, const multi_ptr& right) {        \
    return left op right.get();                                                      \
  }
  __WEFT_COMPARISON(==)
  __WEFT_COMPARISON(!=)
  __WEFT_COMPARISON(<)
  __WEFT_COMPARISON(>)
  __WEFT_COMPARISON(<=)
  __WEFT_COMPARISON(>=)
#undef __WEFT_COMPARISON

 private:
  pointer address_ = nullptr;
};

template <class T, int Dimensions, access_mode Mode, target Target,
          access::placeholder IsPlaceholder>
multi_ptr(accessor<T, Dimensions, Mode, Target, IsPlaceholder>)
    -> multi_ptr<detail::ValueIn<T, Mode>, detail::space_of(Target), access::decorated::no>;

template <class T, int Dimensions>
multi_ptr(local_accessor<T, Dimensions>)
    -> multi_ptr<T, addrspace::local_space, access::decorated::no>;

template <access::address_space Space, access::decorated DecorateAddress, typename ElementType>
__WEFT_THIN multi_ptr<ElementType, Space, DecorateAddress> address_space_cast(
    ElementType* pointer) {
  return multi_ptr<ElementType, Space, DecorateAddress>(pointer);
}

template <typename ElementType, access::address_space Space,
          access::decorated DecorateAddress = access::decorated::legacy>
__WEFT_THIN multi_ptr<ElementType, Space, DecorateAddress> make_ptr(ElementType* pointer) {
  return address_space_cast<Space, DecorateAddress>(pointer);
}

#define __WEFT_POINTER_ALIASES(space)                                                        \
  template <typename ElementType, access::decorated IsDecorated = access::decorated::legacy> \
  using space##_ptr = multi_ptr<ElementType, addrspace::space##_space, IsDecorated>;         \
  template <typename ElementType>                                                            \
  using raw_##space##_ptr = space##_ptr<ElementType, access::decorated::no>;                 \
  template <typename ElementType>                                                            \
  using decorated_##space##_ptr = space##_ptr<ElementType, access::decorated::yes>;
__WEFT_POINTER_ALIASES(global)
__WEFT_POINTER_ALIASES(local)
__WEFT_POINTER_ALIASES(private)
__WEFT_POINTER_ALIASES(generic)
#undef __WEFT_POINTER_ALIASES

template <typename ElementType>
using constant_ptr = multi_ptr<ElementType, addrspace::constant_space, access::decorated::legacy>;

}  // namespace sycl
