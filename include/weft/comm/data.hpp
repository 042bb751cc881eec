#pragma once

#include <concepts>
#include <initializer_list>
#include <limits>
#include <ranges>
#include <span>
#include <type_traits>
#include <vector>
#include <weft/comm/abi.hpp>

struct _cl_mem;

/// The memory that operations read and write. It must last until they end.
namespace weft::comm {

/// Elements of an OpenCL buffer, for an operation on a cl_command_queue.
template <class T>
struct BufferSpan {
  using value_type = std::remove_const_t<T>;

  _cl_mem* buffer = nullptr;
  std::size_t offset = 0;
  std::size_t count = 0;
};

namespace detail {

/// Whether a view of T can stand for elements of U. `void` stands for any that are plain bytes.
template <class T, class U>
concept ViewOf = std::is_trivially_copyable_v<U> && (std::is_const_v<T> || !std::is_const_v<U>) &&
                 (std::is_void_v<T> || std::same_as<const T, const U>);

/// A temporary container would be gone before the operation ends, so it does not count.
template <class R, class T>
concept MemoryOf = std::ranges::contiguous_range<R> && std::ranges::sized_range<R> &&
                   std::ranges::borrowed_range<R> &&
                   ViewOf<T, std::remove_reference_t<std::ranges::range_reference_t<R>>>;

/// Too many stay too many, so that the library refuses them.
template <class T>
constexpr std::size_t bytes_of(std::size_t count) {
  constexpr std::size_t most = std::numeric_limits<std::size_t>::max();
  return count > most / sizeof(T) ? most : count * sizeof(T);
}

template <class Memory>
struct Element {
  using Type = typename Memory::value_type;
};
template <std::ranges::range Memory>
struct Element<Memory> {
  using Type = std::ranges::range_value_t<Memory>;
};

template <class T>
concept Number = (std::integral<T> || std::floating_point<T>) && (sizeof(T) == 4 || sizeof(T) == 8);

template <Number T>
constexpr Scalar scalar_of() {
  if constexpr (std::floating_point<T>) {
    return sizeof(T) == 4 ? Scalar::float32 : Scalar::float64;
  } else if constexpr (std::is_signed_v<T>) {
    return sizeof(T) == 4 ? Scalar::int32 : Scalar::int64;
  } else {
    return sizeof(T) == 4 ? Scalar::uint32 : Scalar::uint64;
  }
}

}  // namespace detail

/// Elements of T, in host, CUDA or USM memory or an OpenCL buffer, and in one piece or several.
template <class T>
class Data {
 public:
  using value_type = std::remove_const_t<T>;

  Data() = default;

  template <class U>
    requires detail::ViewOf<T, U>
  Data(U* start, std::size_t count)
      : one_{nullptr, reinterpret_cast<std::uintptr_t>(start), detail::bytes_of<U>(count)} {}

  /// A span, or an array or a vector that has a name.
  template <detail::MemoryOf<T> Range>
  Data(Range&& range) : Data(std::ranges::data(range), std::ranges::size(range)) {}

  template <class U>
    requires detail::ViewOf<T, U>
  Data(BufferSpan<U> span)
      : one_{span.buffer, detail::bytes_of<U>(span.offset), detail::bytes_of<U>(span.count)} {
    if (span.buffer == nullptr) {
      throw Error(Fault::invalid_argument, "the cl_mem of a BufferSpan is null");
    }
  }

  /// Scattered pieces, which travel as if they lay end to end: `{header, body}`.
  Data(std::initializer_list<Data> parts) : Data(scattered(parts)) {}

  /// The same, for a range of them.
  template <std::ranges::input_range Parts>
  static Data scattered(Parts&& parts) {
    Data whole;
    for (auto&& part : parts) {
      const Data& view = part;
      const abi::Pieces pieces = view.pieces();
      whole.several_.insert(whole.several_.end(), pieces.list, pieces.list + pieces.count);
    }
    return whole;
  }

  [[nodiscard]] abi::Pieces pieces() const {
    return several_.empty() ? abi::Pieces{&one_, 1} : abi::Pieces{several_.data(), several_.size()};
  }

 private:
  abi::Piece one_{};
  std::vector<abi::Piece> several_;
};

using In = Data<const void>;
using Out = Data<void>;

/// A single object, as a span.
template <class T>
std::span<T, 1> one(T& object) {
  return std::span<T, 1>(&object, 1);
}

}  // namespace weft::comm
