// How the work-items of a work-group or a sub-group exchange and combine values. This is C++ for
// the sake of templates: its functions get the same symbols as those of OpenCL C.
#pragma once

#include <type_traits>

#include "compiler/ptx/library/device.cuh"
#include "image/cpu_abi.hpp"
#include "image/opencl_features.hpp"

using uchar = unsigned char;
using ushort = unsigned short;
using ulong = unsigned long;
using half = __fp16;
using std::size_t;

template <class T, int length>
using Vector = T __attribute__((ext_vector_type(length)));

extern "C" {
DEVICE __attribute__((const)) unsigned __weft_architecture();
DEVICE void __weft_barrier();
DEVICE int __weft_barrier_count(int vote);
DEVICE void __weft_warp_barrier(unsigned mask);
DEVICE unsigned __weft_warp_shuffle(unsigned mask, unsigned value, unsigned lane);
DEVICE unsigned __weft_warp_ballot(unsigned mask, int vote);
DEVICE unsigned __weft_warp_active();
}
DEVICE __attribute__((const)) size_t get_local_size(unsigned dimension);
DEVICE __attribute__((const)) size_t get_local_linear_id();

namespace __weft {

/// Local memory that the kernel is not charged for. Each `Use` has its own.
template <class T, unsigned count, class... Use>
__attribute__((shared)) T scratch_of[count];

}  // namespace __weft

namespace weft::groups {

using __weft::scratch_of;

constexpr unsigned lanes = image::sub_group_items;
constexpr unsigned all_lanes = ~0U;

struct WorkGroup {
  HELPER unsigned rank() { return get_local_linear_id(); }
  HELPER unsigned size() { return get_local_size(0) * get_local_size(1) * get_local_size(2); }
  HELPER unsigned first() { return 0; }
  HELPER void wait() { __weft_barrier(); }
};

struct SubGroup {
  HELPER unsigned rank() { return WorkGroup::rank() % lanes; }
  HELPER unsigned size() { return __builtin_elementwise_min(WorkGroup::size() - first(), lanes); }
  HELPER unsigned first() { return WorkGroup::rank() - rank(); }
  HELPER void wait() { __weft_warp_barrier(all_lanes); }
};

HELPER unsigned lanes_below(unsigned lane) { return lane < lanes ? (1U << lane) - 1 : all_lanes; }
/// Each is -1 if there is none.
HELPER int lowest(unsigned mask) { return __builtin_ctzg(mask, -1); }
HELPER int highest(unsigned mask) { return 31 - __builtin_clzg(mask, 32); }

template <class T>
HELPER T shuffle(unsigned mask, T x, unsigned lane) {
  unsigned words[(sizeof x + 3) / 4] = {};
  __builtin_memcpy(words, &x, sizeof x);
#pragma unroll
  for (unsigned& word : words) word = __weft_warp_shuffle(mask, word, lane);
  __builtin_memcpy(&x, words, sizeof x);
  return x;
}

#define OPERATION(Name, neutral, result)     \
  template <class T>                         \
  struct Name {                              \
    HELPER T identity() { return neutral; }  \
    HELPER T of(T a, T b) { return result; } \
  };

template <class T>
constexpr T greatest = !std::is_integral_v<T> ? T(__builtin_inff())
                       : std::is_signed_v<T>  ? T(~0UL >> (65 - 8 * sizeof(T)))
                                              : T(~0UL);
template <class T>
constexpr T least = std::is_integral_v<T> ? T(-1 - greatest<T>) : T(-greatest<T>);

OPERATION(Add, 0, a + b)
OPERATION(Multiply, 1, a* b)
OPERATION(Least, greatest<T>, b < a || a != a ? b : a)
OPERATION(Greatest, least<T>, b > a || a != a ? b : a)
OPERATION(And, T(-1), a& b)
OPERATION(Or, 0, a | b)
OPERATION(Xor, 0, a ^ b)

enum Collective { reduce, scan_inclusive, scan_exclusive };

/// Who takes part in a collective function of a sub-group.
struct Party {
  unsigned mask;
  unsigned members;  ///< Those whose values this lane combines.
  unsigned most_members = lanes;
  bool has_gaps = false;  ///< False if the members are all the lanes from the first.
};

/// Each step doubles the number of members that a sum covers.
template <Collective collective, class Operation, class T>
HELPER T over_lanes(T x, Party party = {all_lanes, lanes_below(SubGroup::size())}) {
  const auto [mask, members, most_members, has_gaps] = party;
  const unsigned lane = SubGroup::rank();
  const int previous = highest(members & lanes_below(lane));
  int uncovered = previous;
#pragma nounroll
  for (unsigned covered = 1; covered < most_members; covered *= 2) {
    const unsigned source = uncovered < 0 ? lane : uncovered;
    const T earlier = shuffle(mask, x, source);
    x = uncovered < 0 ? x : Operation::of(earlier, x);
    uncovered = has_gaps ? shuffle(mask, uncovered, source) : lane - (2 * covered);
  }
  if (collective == scan_inclusive) return x;
  if (collective == reduce) return shuffle(mask, x, highest(members));
  x = shuffle(mask, x, previous < 0 ? lane : previous);
  return previous < 0 ? Operation::identity() : x;
}

/// On a CPU each shuffle is a pass over the work-group, so one work-item does all the sums.
template <Collective collective, class Operation, class Group, class T>
HELPER T through_memory(T x) {
  T* const values = scratch_of<T, image::max_group_items, Group> + Group::first();
  T* const sums = scratch_of<T, image::max_group_items, Group, Group> + Group::first();
  values[Group::rank()] = x;
  Group::wait();
  if (Group::rank() == 0) {
    T sum = x;
    sums[0] = collective == scan_exclusive ? Operation::identity() : x;
#pragma nounroll
    for (size_t at = 1; at < Group::size(); ++at) {
      if (collective == scan_exclusive) sums[at] = sum;
      sum = Operation::of(sum, values[at]);
      if (collective == scan_inclusive) sums[at] = sum;
    }
    if (collective == reduce) sums[0] = sum;
  }
  Group::wait();
  return sums[collective == reduce ? 0 : Group::rank()];
}

template <Collective collective, class Operation, class T>
HELPER T over_sub_group(T x) {
  if (__weft_architecture() == 0) return through_memory<collective, Operation, SubGroup>(x);
  return over_lanes<collective, Operation>(x);
}

template <Collective collective, class Operation, class T>
HELPER T over_work_group(T x) {
  if (__weft_architecture() == 0) return through_memory<collective, Operation, WorkGroup>(x);
  T* const totals = scratch_of<T, image::max_group_items / lanes>;
  const T own = over_lanes<collective, Operation>(x);
  if (SubGroup::rank() == SubGroup::size() - 1) {
    totals[WorkGroup::rank() / lanes] = collective == scan_exclusive ? Operation::of(own, x) : own;
  }
  WorkGroup::wait();
  T sum = totals[0];
  const unsigned end = collective == reduce ? WorkGroup::size() : SubGroup::first();
#pragma nounroll
  for (unsigned at = 1; at * lanes < end; ++at) sum = Operation::of(sum, totals[at]);
  WorkGroup::wait();
  return collective == reduce ? sum : end == 0 ? own : Operation::of(sum, own);
}

}  // namespace weft::groups

// clang-format off
#define EACH_INTEGER(F) F(char) F(uchar) F(short) F(ushort) F(int) F(unsigned) F(long) \
                        F(ulong)
#define EACH_SCALAR(F) EACH_INTEGER(F) F(half) F(float) F(double)
#define EACH_COLLECTIVE(F, ...) F(reduce, __VA_ARGS__) F(scan_inclusive, __VA_ARGS__) \
                                F(scan_exclusive, __VA_ARGS__)
#define EACH_BASIC_OPERATION(F, T) F(add, Add, T) F(min, Least, T) F(max, Greatest, T)
// clang-format on
