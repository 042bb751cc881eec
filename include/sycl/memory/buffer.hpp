// The library knows a buffer as bytes. Its type and shape are kept here.
#pragma once

#include <memory>
#include <sycl/memory/accessor.hpp>

namespace sycl {

template <class T>
using buffer_allocator = std::allocator<T>;

namespace detail {

template <class Iterator>
using IfIterator = std::void_t<typename std::iterator_traits<Iterator>::iterator_category>;

template <class Container, class T>
using IfContainerOf =
    std::enable_if_t<std::is_convertible_v<std::remove_pointer_t<decltype(std::data(
                                               std::declval<Container&>()))> (*)[],
                                           const T (*)[]>,
                     decltype(void(std::size(std::declval<Container&>())))>;

template <class T>
inline constexpr bool is_smart_pointer = false;
template <class T>
inline constexpr bool is_smart_pointer<std::weak_ptr<T>> = true;
template <class T>
inline constexpr bool is_smart_pointer<std::shared_ptr<T>> = true;

template <class T, class Destination>
abi::Callback writer_to(Destination destination, size_t count) {
  if constexpr (std::is_null_pointer_v<Destination>) {
    return {};
  } else if constexpr (is_smart_pointer<Destination>) {
    return callback([weak = std::weak_ptr(destination), count](void* contents) {
      if (const auto to = weak.lock()) __builtin_memmove(to.get(), contents, count * sizeof(T));
    });
  } else if constexpr (std::is_pointer_v<Destination> && std::is_convertible_v<T*, Destination>) {
    if (destination == nullptr) return {};
    return callback([destination, count](void* contents) {
      __builtin_memmove(static_cast<void*>(destination), contents, count * sizeof(T));
    });
  } else {
    return callback([destination, count](void* contents) mutable {
      for (size_t at = 0; at < count; ++at) *destination++ = static_cast<const T*>(contents)[at];
    });
  }
}

}  // namespace detail

template <class T, int Dimensions = 1, class AllocatorT = buffer_allocator<std::remove_const_t<T>>>
class buffer : public detail::Reference<buffer<T, Dimensions, AllocatorT>>,
               public detail::WithProperties<buffer<T, Dimensions, AllocatorT>> {
  using Range = range<Dimensions>;
  using Id = id<Dimensions>;
  using Plain = std::remove_const_t<T>;
  using Properties = const property_list&;
  template <class U>
  using AllocatorFor =
      typename std::allocator_traits<AllocatorT>::template rebind_alloc<std::remove_const_t<U>>;

 public:
  using value_type = T;
  using reference = value_type&;
  using const_reference = const value_type&;
  using allocator_type = AllocatorT;

  buffer(const Range& size, Properties properties = {}) : buffer(size, AllocatorT(), properties) {}
  buffer(const Range& size, AllocatorT allocator, Properties properties = {})
      : buffer(static_cast<T*>(nullptr), size, allocator, properties) {}

  buffer(T* data, const Range& size, Properties properties = {})
      : buffer(data, size, AllocatorT(), properties) {}
  buffer(T* data, const Range& size, AllocatorT allocator, Properties properties = {})
      : buffer(make(data, {}, size, allocator, properties), size, allocator) {}
  template <class U = T, class = std::enable_if_t<!std::is_const_v<U>>>
  buffer(const Plain* data, const Range& size, Properties properties = {})
      : buffer(data, size, AllocatorT(), properties) {}
  template <class U = T, class = std::enable_if_t<!std::is_const_v<U>>>
  buffer(const Plain* data, const Range& size, AllocatorT allocator, Properties properties = {})
      : buffer(make(data, {}, size, allocator, properties), size, allocator) {}

  buffer(const std::shared_ptr<T>& data, const Range& size, Properties properties = {})
      : buffer(data, size, AllocatorT(), properties) {}
  buffer(const std::shared_ptr<T>& data, const Range& size, AllocatorT allocator,
         Properties properties = {})
      : buffer(make(data.get(), detail::owned(data), size, allocator, properties), size,
               allocator) {}
  buffer(const std::shared_ptr<T[]>& data, const Range& size, Properties properties = {})
      : buffer(data, size, AllocatorT(), properties) {}
  buffer(const std::shared_ptr<T[]>& data, const Range& size, AllocatorT allocator,
         Properties properties = {})
      : buffer(std::shared_ptr<T>(data, data.get()), size, allocator, properties) {}

  template <class Container, class = detail::IfContainerOf<Container, T>, int D = Dimensions,
            class = std::enable_if_t<D == 1>>
  buffer(Container& container, Properties properties = {})
      : buffer(container, AllocatorT(), properties) {}
  template <class Container, class = detail::IfContainerOf<Container, T>, int D = Dimensions,
            class = std::enable_if_t<D == 1>>
  buffer(Container& container, AllocatorT allocator, Properties properties = {})
      : buffer(std::data(container), Range(std::size(container)), allocator, properties) {}

  template <class Iterator, class = detail::IfIterator<Iterator>>
  buffer(Iterator first, Iterator last, Properties properties = {})
      : buffer(first, last, AllocatorT(), properties) {}
  template <class Iterator, class = detail::IfIterator<Iterator>>
  buffer(Iterator first, Iterator last, AllocatorT allocator, Properties properties = {})
      : buffer(copy_of(first, last, allocator, properties)) {}

  buffer(buffer& whole, const Id& base, const Range& size)
      : buffer(whole.part(base, size), size, whole.allocator_) {}

  Range get_range() const { return range_; }
  size_t size() const noexcept { return range_.size(); }
  size_t byte_size() const noexcept { return size() * sizeof(T); }
  size_t get_count() const { return size(); }
  size_t get_size() const { return byte_size(); }
  AllocatorT get_allocator() const { return allocator_; }
  bool is_sub_buffer() const { return detail::ask<bool>(this->object(), "is_sub_buffer"); }

  template <access_mode Mode = access_mode::read_write, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler& group) {
    return {*this, group};
  }
  template <access_mode Mode = access_mode::read_write, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler& group, Range part, Id offset = {}) {
    return {*this, group, part, offset};
  }
  template <access_mode Mode>
  accessor<T, Dimensions, Mode, target::host_buffer> get_access() {
    return {*this};
  }
  template <access_mode Mode>
  accessor<T, Dimensions, Mode, target::host_buffer> get_access(Range part, Id offset = {}) {
    return {*this, part, offset};
  }
  template <class... Arguments>
  auto get_access(Arguments&&... arguments) {
    return accessor{*this, std::forward<Arguments>(arguments)...};
  }
  template <class... Arguments>
  auto get_host_access(Arguments&&... arguments) {
    return host_accessor{*this, std::forward<Arguments>(arguments)...};
  }

  template <class Destination = std::nullptr_t>
  void set_final_data(Destination destination = nullptr) {
    detail::check(detail::abi::weft_sycl_set_final_data(
        this->object(), detail::writer_to<Plain>(destination, size())));
  }
  void set_write_back(bool writes_back = true) {
    detail::check(detail::abi::weft_sycl_set_write_back(this->object(), writes_back));
  }

  template <class U, int D>
  buffer<U, D, AllocatorFor<U>> reinterpret(range<D> size) const {
    return detail::Inside::make<buffer<U, D, AllocatorFor<U>>>(
        detail::Handle::make(detail::abi::weft_sycl_make_view, this->object(), false, size_t{0},
                             detail::bytes_of(size, sizeof(U))),
        size, AllocatorFor<U>(allocator_));
  }
  template <class U, int D = Dimensions,
            class = std::enable_if_t<D == 1 || (D == Dimensions && sizeof(U) == sizeof(T))>>
  buffer<U, D, AllocatorFor<U>> reinterpret() const {
    if constexpr (D == 1) {
      return reinterpret<U, 1>(range<1>(byte_size() / sizeof(U)));
    } else {
      return reinterpret<U, D>(range_);
    }
  }

 private:
  friend detail::Inside;

  buffer(detail::Handle handle, const Range& size, AllocatorT allocator)
      : buffer::Reference(std::move(handle)), range_(size), allocator_(std::move(allocator)) {}

  template <class Data>
  static detail::Handle make(Data* data, detail::abi::Owned keeper, const Range& size,
                             const AllocatorT& allocator, Properties properties) {
    detail::abi::BufferSource source{const_cast<Plain*>(data),
                                     !std::is_const_v<Data>,
                                     detail::bytes_of(size, sizeof(T)),
                                     keeper,
                                     {}};
    // The library's own memory is better aligned than the standard allocator's.
    if constexpr (!std::is_same_v<AllocatorFor<T>, std::allocator<Plain>> || alignof(T) > 128) {
      source.allocate =
          detail::callback([allocator = AllocatorFor<T>(allocator), count = size.size(),
                            memory = std::shared_ptr<Plain>()](void* to) mutable {
            memory.reset(allocator.allocate(count), [allocator, count](Plain* start) mutable {
              allocator.deallocate(start, count);
            });
            *static_cast<void**>(to) = memory.get();
          });
    }
    return detail::Handle::make(detail::abi::weft_sycl_make_buffer, &source,
                                lend(properties).get());
  }

  template <class Iterator>
  static buffer copy_of(Iterator first, Iterator last, const AllocatorT& allocator,
                        Properties properties) {
    using Category = typename std::iterator_traits<Iterator>::iterator_category;
    if constexpr (std::is_base_of_v<std::forward_iterator_tag, Category>) {
      buffer made(Range(static_cast<size_t>(std::distance(first, last))), allocator, properties);
      auto writable = made.template reinterpret<Plain>();
      std::uninitialized_copy(first, last, host_accessor(writable, write_only).get_pointer());
      return made;
    } else {
      const std::vector<Plain> values(first, last);
      return copy_of(values.begin(), values.end(), allocator, properties);
    }
  }

  detail::Handle part(const Id& base, const Range& size) const {
    detail::require_inside(range_, size, base);
    if (!detail::is_contiguous(size, range_)) {
      detail::raise(errc::invalid, "a sub-buffer must be one run of its buffer's elements");
    }
    return detail::Handle::make(detail::abi::weft_sycl_make_view, this->object(), true,
                                detail::linear_index(base, range_) * sizeof(T),
                                size.size() * sizeof(T));
  }

  Range range_;
  AllocatorT allocator_;
};

template <class Iterator, class AllocatorT>
buffer(Iterator, Iterator, AllocatorT, const property_list& = {})
    -> buffer<typename std::iterator_traits<Iterator>::value_type, 1, AllocatorT>;
template <class Iterator>
buffer(Iterator, Iterator, const property_list& = {})
    -> buffer<typename std::iterator_traits<Iterator>::value_type, 1>;
template <class T, int Dimensions, class AllocatorT, class = typename AllocatorT::value_type>
buffer(const T*, const range<Dimensions>&, AllocatorT, const property_list& = {})
    -> buffer<T, Dimensions, AllocatorT>;
template <class T, int Dimensions>
buffer(const T*, const range<Dimensions>&, const property_list& = {}) -> buffer<T, Dimensions>;
template <class Container, class AllocatorT, class = typename AllocatorT::value_type,
          class = detail::IfContainerOf<Container, typename Container::value_type>>
buffer(Container&, AllocatorT, const property_list& = {})
    -> buffer<typename Container::value_type, 1, AllocatorT>;
template <class Container, class = detail::IfContainerOf<Container, typename Container::value_type>>
buffer(Container&, const property_list& = {}) -> buffer<typename Container::value_type, 1>;

}  // namespace sycl

template <class T, int Dimensions, class AllocatorT>
struct std::hash<sycl::buffer<T, Dimensions, AllocatorT>>
    : sycl::detail::HashByObject<sycl::buffer<T, Dimensions, AllocatorT>> {};
