// A kernel only records what it sends to a stream. The library formats and prints that afterwards.
#pragma once

#include <sycl/commands/handler.hpp>
#include <sycl/types/types.hpp>

namespace sycl {

#define __WEFT_MANIPULATOR(name) inline constexpr auto name = stream_manipulator::name;
__WEFT_MANIPULATOR(flush)
__WEFT_MANIPULATOR(dec)
__WEFT_MANIPULATOR(hex)
__WEFT_MANIPULATOR(oct)
__WEFT_MANIPULATOR(noshowbase)
__WEFT_MANIPULATOR(showbase)
__WEFT_MANIPULATOR(noshowpos)
__WEFT_MANIPULATOR(showpos)
__WEFT_MANIPULATOR(endl)
__WEFT_MANIPULATOR(fixed)
__WEFT_MANIPULATOR(scientific)
__WEFT_MANIPULATOR(hexfloat)
__WEFT_MANIPULATOR(defaultfloat)
#undef __WEFT_MANIPULATOR

namespace detail {

struct StreamSetting {
  abi::StreamItem::Kind kind;
  int value;
};

template <class T, class = void>
inline constexpr bool has_components = false;
template <class T>
inline constexpr bool
    has_components<T, std::void_t<decltype(T::size()), typename T::element_type>> = true;

}  // namespace detail

inline detail::StreamSetting setprecision(int precision) {
  return {detail::abi::StreamItem::Kind::precision, precision};
}
inline detail::StreamSetting setw(int width) {
  return {detail::abi::StreamItem::Kind::width, width};
}

class stream : public detail::WithProperties<stream> {
  using Item = detail::abi::StreamItem;
  using Kind = Item::Kind;

 public:
  stream(size_t total_bytes, size_t item_bytes, handler& group,
         const property_list& properties = {})
      : total_bytes_(total_bytes), item_bytes_(item_bytes) {
    binding_ = detail::Binding(detail::get<detail::abi::Accessor*>(
        detail::abi::weft_sycl_make_stream, detail::object_of(group), total_bytes,
        lend(properties).get(), &capacity_));
  }

  size_t size() const noexcept { return total_bytes_; }
  size_t get_size() const { return size(); }
  size_t get_work_item_buffer_size() const { return item_bytes_; }
  size_t get_max_statement_size() const { return item_bytes_; }

  friend bool operator==(const stream& left, const stream& right) {
    return left.binding_ == right.binding_;
  }
  friend bool operator!=(const stream& left, const stream& right) { return !(left == right); }

  template <class T>
  friend auto operator<<(const stream& out, const T& value)
      -> decltype(detail::Inside::write(out, value), out) {
    out.write(value);
    return out;
  }

 private:
  friend detail::Inside;

  detail::abi::Object* object() const { return binding_.object(); }

  void send(Kind kind, std::uint64_t value, unsigned bytes = 0) const {
    const auto items = [](int axis) { return __weft_group_count(axis) * __weft_local_size(axis); };
    auto* const count = static_cast<std::uint64_t*>(binding_.address());
    const std::uint64_t at = __atomic_fetch_add(count, 1, __ATOMIC_RELAXED);
    if (at >= capacity_) return;
    const std::uint64_t sender =
        __weft_global_id(0) + items(0) * (__weft_global_id(1) + items(1) * __weft_global_id(2));
    reinterpret_cast<Item*>(count + 1)[at] = {value, sender, bytes,
                                              static_cast<std::uint8_t>(kind)};
  }

  void write(stream_manipulator how) const { send(Kind::manipulator, static_cast<unsigned>(how)); }
  void write(detail::StreamSetting how) const { send(how.kind, static_cast<unsigned>(how.value)); }
  void write(const char* text) const {
    do {
      std::uint64_t letters = 0;
      unsigned count = 0;
      for (; count < 8 && *text != '\0'; ++count) {
        letters |= std::uint64_t{static_cast<unsigned char>(*text++)} << (8 * count);
      }
      send(*text != '\0' ? Kind::text_to_follow : Kind::text, letters, count);
    } while (*text != '\0');
  }
  void write(const void* address) const { send(Kind::pointer, reinterpret_cast<size_t>(address)); }
  template <class T, access::address_space Space, access::decorated IsDecorated>
  void write(const multi_ptr<T, Space, IsDecorated>& pointer) const {
    write(static_cast<const void*>(pointer.get()));
  }

  template <class T>
  std::enable_if_t<std::is_arithmetic_v<T> || std::is_same_v<T, half>> write(T value) const {
    if constexpr (std::is_same_v<T, char>) {
      send(Kind::text, static_cast<unsigned char>(value), 1);
    } else if constexpr (std::is_same_v<T, bool>) {
      write(value ? "true" : "false");
    } else if constexpr (std::is_integral_v<T>) {
      send(std::is_signed_v<T> ? Kind::signed_number : Kind::unsigned_number,
           static_cast<std::uint64_t>(value), sizeof(T));
    } else {
      send(Kind::real, __builtin_bit_cast(std::uint64_t, static_cast<double>(value)));
    }
  }

  template <class Value, class List>
  void write_list(const List& list, int count) const {
    for (int at = 0; at < count; ++at) {
      write(at == 0 ? "{" : ", ");
      write(static_cast<Value>(list[at]));
    }
    write('}');
  }
  template <class Vector>
  std::enable_if_t<detail::has_components<Vector>> write(const Vector& vector) const {
    using Value = typename Vector::element_type;
    write_list<std::remove_const_t<Value>>(vector, static_cast<int>(Vector::size()));
  }
  template <int D>
  void write(const id<D>& index) const {
    write_list<size_t>(index, D);
  }
  template <int D>
  void write(const range<D>& sides) const {
    write_list<size_t>(sides, D);
  }

  template <class... Parts>
  void write_all(const Parts&... parts) const {
    (write(parts), ...);
  }
  template <int D, bool WithOffset>
  void write(const item<D, WithOffset>& it) const {
    write_all("item(range: ", it.get_range(), ", id: ", it.get_id(), ')');
  }
  template <int D>
  void write(const nd_range<D>& it) const {
    write_all("nd_range(global_range: ", it.get_global_range(),
              ", local_range: ", it.get_local_range(), ')');
  }
  template <int D>
  void write(const nd_item<D>& it) const {
    write_all("nd_item(global_id: ", it.get_global_id(), ", local_id: ", it.get_local_id(), ')');
  }
  template <int D>
  void write(const h_item<D>& it) const {
    write_all("h_item(global_id: ", it.get_global_id(), ", local_id: ", it.get_local_id(), ')');
  }
  template <int D>
  void write(const group<D>& it) const {
    write_all("group(id: ", it.get_group_id(), ", group_range: ", it.get_group_range(),
              ", local_range: ", it.get_local_range(), ')');
  }

  detail::Binding binding_;
  size_t capacity_ = 0;
  size_t total_bytes_;
  size_t item_bytes_;
};

}  // namespace sycl

template <>
struct std::hash<sycl::stream> : sycl::detail::HashByObject<sycl::stream> {};
