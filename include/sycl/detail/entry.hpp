// Where the two passes meet: the device's makes a kernel of each body that the host's launches.
#pragma once

#include <new>
#include <sycl/detail/glue.hpp>
#include <type_traits>

#if defined(__SYCL_DEVICE_ONLY__)
/// Tells the compiler's front end which kernel this is. It reads the call and removes it.
extern "C" void __weft_sycl_kernel(const char* key, const char* name, const char* place,
                                   bool is_hierarchical) noexcept;
#elif defined(__WEFT_SYCL__)
/// weftcc defines it in each object, as a local symbol.
extern "C" __attribute__((visibility("hidden"))) const sycl::detail::abi::Unit __weft_sycl_unit;
#endif

namespace sycl::detail {

/// The name of a kernel that was given none.
class Unnamed;

template <class...>
struct Key;

/// The same text in both passes, and another for each `Types`, which need not be complete.
template <class... Types>
constexpr const char* key_of() {
#ifdef __WEFT_SYCL__
  return __builtin_sycl_unique_stable_name(Key<Types...>);
#else
  return __PRETTY_FUNCTION__;
#endif
}

/// For a lambda, this has its file and line.
template <class Function>
constexpr const char* place_of() {
  return __PRETTY_FUNCTION__;
}

/// Null without -fsycl.
static inline const abi::Unit* this_unit() {
#if defined(__WEFT_SYCL__) && !defined(__SYCL_DEVICE_ONLY__)
  return &__weft_sycl_unit;
#else
  return nullptr;
#endif
}

#ifdef __SYCL_DEVICE_ONLY__
/// As plain bytes a body is passed by value, whatever its constructors.
template <class Body>
struct alignas(Body) Closure {
  unsigned char bytes[sizeof(Body)];
};

template <int Dimensions, class Function>
struct HierarchicalBody;

template <class Body>
inline constexpr bool is_hierarchical = false;
template <int Dimensions, class Function>
inline constexpr bool is_hierarchical<HierarchicalBody<Dimensions, Function>> = true;

template <class Name, class Function, class Body>
[[clang::sycl_kernel_entry_point(Key<Name, Body>)]] void enter(Closure<Body> closure) {
  __weft_sycl_kernel(__builtin_sycl_unique_stable_name(Key<Name, Body>),
                     __builtin_sycl_unique_stable_name(Key<Name>), place_of<Function>(),
                     is_hierarchical<Body>);
  (*reinterpret_cast<const Body*>(&closure))();
}
#elif defined(__WEFT_SYCL__)
__attribute__((constructor(101))) static void add_unit() { abi::weft_sycl_add_unit(this_unit()); }
__attribute__((destructor(101))) static void remove_unit() {
  abi::weft_sycl_remove_unit(this_unit());
}
#endif

template <class Name, class Function, class Body>
inline const bool is_listed =
    (abi::weft_sycl_add_kernel(this_unit(), key_of<Name, Body>(), place_of<Function>()), true);

/// Makes every work-item of `shape` call `body()`. `Function` is the program's own kernel function,
/// of which `body` holds a copy. A plain range comes right after that.
template <class GivenName, class Function, class Body>
void launch([[maybe_unused]] abi::Object* group, [[maybe_unused]] const abi::Shape& shape,
            [[maybe_unused]] const Body& body) {
  using Name = std::conditional_t<std::is_same_v<GivenName, Unnamed>, Function, GivenName>;
#ifdef __SYCL_DEVICE_ONLY__
  enter<Name, Function, Body>({});
#else
  static void* cache = nullptr;
  static_cast<void>(&is_listed<Name, Function, Body>);
  abi::Launch launch{{this_unit(), key_of<Name, Body>(), place_of<Function>(), &cache},
                     shape,
                     &body,
                     sizeof(Body),
                     alignof(Body),
                     nullptr,
                     (sizeof(Function) + alignof(size_t) - 1) / alignof(size_t) * alignof(size_t)};
  if constexpr (!std::is_trivially_copyable_v<Body>) {
    launch.copy = [](const void* from, void* to, void (*while_it_lasts)()) {
      const Body* const copy = ::new (to) Body(*static_cast<const Body*>(from));
      while_it_lasts();
      copy->~Body();
    };
  }
  check(abi::weft_sycl_launch(group, &launch));
#endif
}

}  // namespace sycl::detail
