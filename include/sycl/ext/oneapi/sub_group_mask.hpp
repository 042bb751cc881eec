// sycl_ext_oneapi_sub_group_mask
#pragma once

#include <sycl/library/collectives.hpp>
#include <sycl/types/traits.hpp>

#define SYCL_EXT_ONEAPI_SUB_GROUP_MASK 2

namespace sycl::ext::oneapi {

struct sub_group_mask {
  static constexpr size_t max_bits = sycl::detail::sub_group_lanes;

  struct reference {
    reference(const reference&) = default;
    __WEFT_THIN reference& operator=(bool value) {
      mask_.set(at_, value);
      return *this;
    }
    __WEFT_THIN reference& operator=(const reference& other) {
      return *this = static_cast<bool>(other);
    }
    __WEFT_THIN operator bool() const { return mask_.test(at_); }
    __WEFT_THIN bool operator~() const { return !mask_.test(at_); }
    __WEFT_THIN reference& flip() { return *this = ~*this; }

   private:
    friend sub_group_mask;

    __WEFT_THIN reference(sub_group_mask& mask, id<1> at) : mask_(mask), at_(at) {}

    sub_group_mask& mask_;
    id<1> at_;
  };

  sub_group_mask() = default;
  __WEFT_THIN sub_group_mask(unsigned long long value) : bits_(static_cast<Bits>(value)) {}
  template <class T, size_t Count>
  __WEFT_THIN sub_group_mask(const marray<T, Count>& value) {
    insert_bits(value);
  }

  __WEFT_THIN bool operator[](id<1> at) const { return test(at); }
  __WEFT_THIN reference operator[](id<1> at) { return {*this, at}; }
  __WEFT_THIN bool test(id<1> at) const { return (bits_ & bit(at)) != 0; }
  __WEFT_THIN bool all() const { return bits_ == ~Bits{}; }
  __WEFT_THIN bool any() const { return bits_ != 0; }
  __WEFT_THIN bool none() const { return bits_ == 0; }
  __WEFT_THIN std::uint32_t count() const { return __builtin_popcount(bits_); }
  __WEFT_THIN std::uint32_t size() const { return max_bits; }
  __WEFT_THIN id<1> find_low() const { return none() ? max_bits : __builtin_ctz(bits_); }
  __WEFT_THIN id<1> find_high() const {
    return none() ? max_bits : max_bits - 1 - __builtin_clz(bits_);
  }

  template <class T>
  __WEFT_THIN void insert_bits(const T& bits, id<1> position = 0) {
    if constexpr (sycl::detail::has_elements<T>) {
      for (size_t at = 0; at < T::size(); ++at) {
        insert_bits(bits[at], position + at * 8 * sizeof bits[at]);
      }
    } else {
      const Bits field = up(~up(~Bits{}, 8 * sizeof bits), position);
      bits_ = (bits_ & ~field) | (up(static_cast<Bits>(bits), position) & field);
    }
  }

  template <class T>
  __WEFT_THIN void extract_bits(T& bits, id<1> position = 0) const {
    if constexpr (sycl::detail::has_elements<T>) {
      for (size_t at = 0; at < T::size(); ++at) {
        extract_bits(bits[at], position + at * 8 * sizeof bits[at]);
      }
    } else {
      bits = static_cast<T>((*this >> position).bits_);
    }
  }

  __WEFT_THIN void set() { bits_ = ~Bits{}; }
  __WEFT_THIN void set(id<1> at, bool value = true) {
    bits_ = value ? bits_ | bit(at) : bits_ & ~bit(at);
  }
  __WEFT_THIN void reset() { bits_ = 0; }
  __WEFT_THIN void reset(id<1> at) { set(at, false); }
  __WEFT_THIN void reset_low() { reset(find_low()); }
  __WEFT_THIN void reset_high() { reset(find_high()); }
  __WEFT_THIN void flip() { bits_ = ~bits_; }
  __WEFT_THIN void flip(id<1> at) { bits_ ^= bit(at); }

  __WEFT_THIN bool operator==(const sub_group_mask& other) const { return bits_ == other.bits_; }
  __WEFT_THIN bool operator!=(const sub_group_mask& other) const { return bits_ != other.bits_; }
  __WEFT_THIN sub_group_mask operator~() const { return ~bits_; }
  __WEFT_THIN sub_group_mask operator<<(size_t shift) const { return up(bits_, shift); }
  __WEFT_THIN sub_group_mask operator>>(size_t shift) const {
    return shift < max_bits ? bits_ >> shift : 0;
  }
  __WEFT_THIN sub_group_mask& operator<<=(size_t shift) { return *this = *this << shift; }
  __WEFT_THIN sub_group_mask& operator>>=(size_t shift) { return *this = *this >> shift; }

#define __WEFT_BITWISE(OP)                                                    \
  friend __WEFT_THIN sub_group_mask operator OP(const sub_group_mask& a,      \
                                                const sub_group_mask& b) {    \
    return a.bits_ OP b.bits_;                                                \
  }                                                                           \
  __WEFT_THIN sub_group_mask& operator OP## = (const sub_group_mask& other) { \
    return *this = *this OP other;                                            \
  }
  __WEFT_BITWISE(&)
  __WEFT_BITWISE(|)
  __WEFT_BITWISE(^)
#undef __WEFT_BITWISE

 private:
  using Bits = std::uint32_t;

  static __WEFT_THIN Bits up(Bits bits, size_t shift) {
    return shift < max_bits ? bits << shift : 0;
  }
  static __WEFT_THIN Bits bit(size_t at) { return up(1, at); }

  Bits bits_ = 0;
};

template <class Group, std::enable_if_t<std::is_same_v<Group, sub_group>, int> = 0>
__WEFT_THIN sub_group_mask group_ballot(Group, bool predicate = true) {
  return __weft_warp_ballot(sycl::detail::all_lanes, predicate);
}

}  // namespace sycl::ext::oneapi
