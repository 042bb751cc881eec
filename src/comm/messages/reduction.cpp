#include "comm/messages/reduction.hpp"

#include <atomic>
#include <bit>
#include <cstring>
#include <type_traits>

#include "comm/error.hpp"

namespace weft::comm {
namespace {

template <class T>
using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

template <class T>
T load(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

void with_type(Scalar scalar, const auto& use) {
  switch (scalar) {
    case Scalar::int32:
      return use(std::int32_t{});
    case Scalar::uint32:
      return use(std::uint32_t{});
    case Scalar::int64:
      return use(std::int64_t{});
    case Scalar::uint64:
      return use(std::uint64_t{});
    case Scalar::float32:
      return use(float{});
    case Scalar::float64:
      return use(double{});
  }
}

/// Calls `use` with the function of two T that `reduction` stands for.
template <class T>
void with_function(Reduction reduction, const auto& use) {
  using Wrapping = std::conditional_t<std::is_integral_v<T>, Bits<T>, T>;
  const auto use_as = [&]<class As>(As, auto function) {
    use([function](T a, T b) {
      return std::bit_cast<T>(As(function(std::bit_cast<As>(a), std::bit_cast<As>(b))));
    });
  };
  switch (reduction) {
    case Reduction::sum:
      return use_as(Wrapping{}, std::plus());
    case Reduction::product:
      return use_as(Wrapping{}, std::multiplies());
    case Reduction::min:
      return use([](T a, T b) { return b < a ? b : a; });
    case Reduction::max:
      return use([](T a, T b) { return a < b ? b : a; });
    case Reduction::bit_and:
      return use_as(Bits<T>{}, std::bit_and());
    case Reduction::bit_or:
      return use_as(Bits<T>{}, std::bit_or());
    case Reduction::bit_xor:
      return use_as(Bits<T>{}, std::bit_xor());
    case Reduction::replace:
      return use([](T, T b) { return b; });
    case Reduction::common_prefix:
      return;  // `require_valid` refuses it.
  }
}

template <class T>
Bits<T> update(const AtomicUpdate& change, std::atomic_ref<Bits<T>> element) {
  const auto operand = load<Bits<T>>(change.operands.data());
  if (change.is_conditional) {
    auto seen = load<Bits<T>>(change.operands.data() + sizeof(T));
    element.compare_exchange_strong(seen, operand);
    return seen;
  }
  if (std::is_integral_v<T> && change.reduction == Reduction::sum) {
    return element.fetch_add(operand);  // The commonest by far, and it never has to try again.
  }
  Bits<T> seen = element.load(std::memory_order_relaxed);
  with_function<T>(change.reduction, [&](auto function) {
    const auto next = [&] { return function(std::bit_cast<T>(seen), std::bit_cast<T>(operand)); };
    while (!element.compare_exchange_weak(seen, std::bit_cast<Bits<T>>(next()))) {
    }
  });
  return seen;
}

template <class Enum, std::size_t size>
std::string_view name_in(const std::array<const char*, size>& names, Enum value) {
  const auto index = static_cast<std::size_t>(value);
  return index < size ? names.at(index) : "unknown";
}

}  // namespace

std::string_view name_of(Scalar scalar) {
  return name_in(std::array{"int32", "uint32", "int64", "uint64", "float", "double"}, scalar);
}

std::string_view name_of(Reduction reduction) {
  return name_in(std::array{"sum", "product", "min", "max", "bit_and", "bit_or", "bit_xor",
                            "replace", "common_prefix"},
                 reduction);
}

void require_valid(Scalar scalar, Reduction reduction) {
  const bool is_bitwise = reduction >= Reduction::bit_and && reduction <= Reduction::bit_xor;
  if (scalar > Scalar::float64 || reduction > Reduction::replace ||
      (is_bitwise && scalar >= Scalar::float32)) {
    refuse(Fault::invalid_argument, "there is no {} of {} values", name_of(reduction),
           name_of(scalar));
  }
}

void combine(Scalar scalar, Reduction reduction, const std::byte* left, const std::byte* right,
             std::byte* into, std::size_t bytes) {
  with_type(scalar, [&]<class T>(T) {
    with_function<T>(reduction, [left, right, into, bytes](auto function) {
      const auto* const a = reinterpret_cast<const T*>(left);
      const auto* const b = reinterpret_cast<const T*>(right);
      auto* const result = reinterpret_cast<T*>(into);
      const std::size_t count = bytes / sizeof(T);
      // The compiler's test for overlap would send the usual case, in place, to the scalar loop.
#pragma omp simd
      for (std::size_t index = 0; index < count; ++index) {
        result[index] = function(a[index], b[index]);
      }
    });
  });
}

AtomicUpdate::Value AtomicUpdate::apply_to(std::byte* element) const {
  Value previous{};
  with_type(scalar, [&]<class T>(T) {
    const Bits<T> bits = update<T>(*this, std::atomic_ref(*reinterpret_cast<Bits<T>*>(element)));
    std::memcpy(previous.data(), &bits, sizeof bits);
  });
  return previous;
}

}  // namespace weft::comm
