// What a kernel sees of a reduction: each work-item's own partial results.
#pragma once

#include <sycl/detail/glue.hpp>
#include <sycl/library/functional.hpp>

namespace sycl {
namespace detail {

/// The sum of any number of values. If the identity is not known, it may also be empty.
template <class T, bool HasIdentity>
struct Partial {
  __WEFT_THIN Partial() {}
  __WEFT_THIN explicit Partial(const T& x) : value(x) {}

  template <class Operation>
  __WEFT_THIN void add(const Partial& other, Operation operation) {
    value = static_cast<T>(operation(value, other.value));
  }

  static constexpr bool has_value = true;
  union {
    T value;
  };
};

template <class T>
struct Partial<T, false> {
  __WEFT_THIN Partial() { __builtin_memset(bytes, 0, sizeof bytes); }
  __WEFT_THIN explicit Partial(const T& x) : value(x), has_value(true) {}

  template <class Operation>
  __WEFT_THIN void add(const Partial& other, Operation operation) {
    if (!other.has_value) return;
    *this = has_value ? Partial(static_cast<T>(operation(value, other.value))) : other;
  }

  union {
    T value;
    unsigned char bytes[sizeof(T)];
  };
  bool has_value = false;
};

/// All that tells how one reduction combines values.
template <class T, class Operation, bool HasIdentity>
struct Combiner {
  using Sum = Partial<T, HasIdentity>;

  __WEFT_THIN Sum operator()(Sum left, const Sum& right) const {
    left.add(right, operation);
    return left;
  }

  Operation operation;
  Sum empty;
};

}  // namespace detail

/// It only refers to the work-item's sums, so that a subscript can give another.
template <class T, class BinaryOperation, int Dimensions, bool HasIdentity>
class reducer {
  using Combiner = detail::Combiner<T, BinaryOperation, HasIdentity>;
  using Sum = typename Combiner::Sum;
  template <int D, detail::Operation Wanted, bool FitsType = true>
  using IfShorthand =
      std::enable_if_t<D == 0 && detail::operation_of<BinaryOperation> == Wanted && FitsType, int>;
  static constexpr bool counts = std::is_integral_v<T> && !std::is_same_v<T, bool>;

 public:
  using value_type = T;
  using binary_operation = BinaryOperation;
  static constexpr int dimensions = Dimensions;

  reducer(const reducer&) = delete;
  reducer(reducer&&) = delete;
  reducer& operator=(const reducer&) = delete;
  reducer& operator=(reducer&&) = delete;

  template <int D = Dimensions, std::enable_if_t<D == 0, int> = 0>
  __WEFT_THIN reducer& combine(const T& partial) {
    sums_->add(Sum(partial), combiner_.operation);
    return *this;
  }

  template <int D = Dimensions, std::enable_if_t<(D > 0), int> = 0>
  __WEFT_THIN reducer<T, BinaryOperation, D - 1, HasIdentity> operator[](size_t index) const {
    return {sums_ + index, combiner_};
  }

  template <bool Has = HasIdentity, std::enable_if_t<Has, int> = 0>
  __WEFT_THIN T identity() const {
    return combiner_.empty.value;
  }

  // As members, these also take the temporary that a subscript gives.
#define __WEFT_SHORTHAND(OP, name, fits_type)                                           \
  template <int D = Dimensions, IfShorthand<D, detail::Operation::name, fits_type> = 0> \
  __WEFT_THIN reducer& operator OP(const T& partial) {                                  \
    return combine(partial);                                                            \
  }
  __WEFT_SHORTHAND(+=, plus, true)
  __WEFT_SHORTHAND(*=, multiplies, true)
  __WEFT_SHORTHAND(&=, bit_and, std::is_integral_v<detail::ElementOf<T>>)
  __WEFT_SHORTHAND(|=, bit_or, std::is_integral_v<detail::ElementOf<T>>)
  __WEFT_SHORTHAND(^=, bit_xor, std::is_integral_v<detail::ElementOf<T>>)
#undef __WEFT_SHORTHAND

  template <int D = Dimensions, IfShorthand<D, detail::Operation::plus, counts> = 0>
  __WEFT_THIN reducer& operator++() {
    return combine(1);
  }
  template <int D = Dimensions, IfShorthand<D, detail::Operation::plus, counts> = 0>
  __WEFT_THIN void operator++(int) {
    combine(1);
  }

 private:
  friend detail::Inside;
  friend reducer<T, BinaryOperation, Dimensions + 1, HasIdentity>;

  __WEFT_THIN reducer(Sum* sums, const Combiner& combiner) : sums_(sums), combiner_(combiner) {}

  Sum* sums_;
  const Combiner& combiner_;
};

}  // namespace sycl
