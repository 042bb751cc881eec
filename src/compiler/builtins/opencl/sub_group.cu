// Sub-groups and their extensions. A sub-group is a warp.

#include "compiler/builtins/opencl/groups.cuh"

using namespace weft::groups;

DEVICE unsigned get_max_sub_group_size() { return lanes; }
DEVICE unsigned get_sub_group_size() { return SubGroup::size(); }
DEVICE unsigned get_sub_group_id() { return WorkGroup::rank() / lanes; }
DEVICE unsigned get_sub_group_local_id() { return SubGroup::rank(); }
DEVICE unsigned get_num_sub_groups() { return (WorkGroup::size() + lanes - 1) / lanes; }
DEVICE unsigned get_enqueued_num_sub_groups() { return get_num_sub_groups(); }

// Functions that only some work-items need reach work on those that are there together.
#define ACTIVE __weft_warp_active()

template <class T>
HELPER T from_lane(T x, unsigned lane) {
  return shuffle(ACTIVE, x, lane);
}

template <class T>
HELPER T from_first(T x) {
  const unsigned active = ACTIVE;
  return shuffle(active, x, lowest(active));
}

template <class T>
HELPER int are_all_equal(T x) {
  const unsigned active = ACTIVE;
  return __weft_warp_ballot(active, shuffle(active, x, lowest(active)) != x) == 0;
}

template <class T>
HELPER T rotate(T x, int step, unsigned cluster) {
  const unsigned lane = SubGroup::rank();
  return from_lane(x, (lane & -cluster) | ((lane + step) & (cluster - 1)));
}

template <Collective collective, class Operation, class T>
HELPER T over_active(T x, unsigned cluster = lanes) {
  const unsigned active = ACTIVE;
  const unsigned members = active & (lanes_below(cluster) << (SubGroup::rank() & -cluster));
  return over_lanes<collective, Operation>(x, {active, members, cluster, /*has_gaps=*/true});
}

DEVICE int sub_group_any(int vote) { return __weft_warp_ballot(all_lanes, vote) != 0; }
DEVICE int sub_group_all(int vote) { return __weft_warp_ballot(all_lanes, vote == 0) == 0; }
DEVICE int sub_group_non_uniform_any(int vote) { return __weft_warp_ballot(ACTIVE, vote) != 0; }
DEVICE int sub_group_non_uniform_all(int vote) { return !sub_group_non_uniform_any(vote == 0); }
DEVICE int sub_group_elect() { return lowest(ACTIVE) == int(SubGroup::rank()); }

using Ballot = Vector<unsigned, 4>;

HELPER Ballot ballot_of(unsigned mask) { return {mask & lanes_below(SubGroup::size()), 0, 0, 0}; }
HELPER unsigned votes_below(unsigned lane, Ballot ballot) { return ballot.x & lanes_below(lane); }

DEVICE Ballot get_sub_group_eq_mask() { return ballot_of(1U << SubGroup::rank()); }
DEVICE Ballot get_sub_group_lt_mask() { return ballot_of(lanes_below(SubGroup::rank())); }
DEVICE Ballot get_sub_group_le_mask() { return ballot_of(lanes_below(SubGroup::rank() + 1)); }
DEVICE Ballot get_sub_group_ge_mask() { return ballot_of(~lanes_below(SubGroup::rank())); }
DEVICE Ballot get_sub_group_gt_mask() { return ballot_of(~lanes_below(SubGroup::rank() + 1)); }

DEVICE Ballot sub_group_ballot(int vote) { return {__weft_warp_ballot(ACTIVE, vote), 0, 0, 0}; }
DEVICE int sub_group_inverse_ballot(Ballot ballot) { return (ballot.x >> SubGroup::rank()) & 1; }
DEVICE int sub_group_ballot_bit_extract(Ballot ballot, unsigned lane) {
  return (ballot.x >> (lane % lanes)) & 1;
}
DEVICE unsigned sub_group_ballot_bit_count(Ballot ballot) { return __builtin_popcount(ballot.x); }
DEVICE unsigned sub_group_ballot_inclusive_scan(Ballot ballot) {
  return __builtin_popcount(votes_below(SubGroup::rank() + 1, ballot));
}
DEVICE unsigned sub_group_ballot_exclusive_scan(Ballot ballot) {
  return __builtin_popcount(votes_below(SubGroup::rank(), ballot));
}
DEVICE unsigned sub_group_ballot_find_lsb(Ballot ballot) { return lowest(ballot.x); }
DEVICE unsigned sub_group_ballot_find_msb(Ballot ballot) { return highest(ballot.x); }

#define UNIFORM(collective, name, Operation, T)         \
  DEVICE T sub_group_##collective##_##name(T x) {       \
    return over_sub_group<collective, Operation<T>>(x); \
  }
#define UNIFORMS(...) EACH_COLLECTIVE(UNIFORM, __VA_ARGS__)

// `Operand` is what a value is converted to first.
#define NON_UNIFORM(collective, name, Operation, T, Operand)        \
  DEVICE T sub_group_non_uniform_##collective##_##name(T x) {       \
    return over_active<collective, Operation<Operand>>(Operand(x)); \
  }
#define NON_UNIFORMS_AS(name, Operation, T, Operand)                     \
  EACH_COLLECTIVE(NON_UNIFORM, name, Operation, T, Operand)              \
  DEVICE T sub_group_clustered_reduce_##name(T x, unsigned cluster) {    \
    return over_active<reduce, Operation<Operand>>(Operand(x), cluster); \
  }
#define NON_UNIFORMS(name, Operation, T) NON_UNIFORMS_AS(name, Operation, T, T)

#define BROADCASTS(...)                                                              \
  DEVICE __VA_ARGS__ sub_group_broadcast(__VA_ARGS__ x, unsigned lane) {             \
    return shuffle(all_lanes, x, lane);                                              \
  }                                                                                  \
  DEVICE __VA_ARGS__ sub_group_non_uniform_broadcast(__VA_ARGS__ x, unsigned lane) { \
    return from_lane(x, lane);                                                       \
  }
#define SHUFFLE(T, name, lane) \
  DEVICE T sub_group_##name(T x, unsigned by) { return from_lane(x, lane); }

#define FUNCTIONS(T)                                                           \
  EACH_BASIC_OPERATION(UNIFORMS, T)                                            \
  EACH_BASIC_OPERATION(NON_UNIFORMS, T)                                        \
  NON_UNIFORMS(mul, Multiply, T)                                               \
  BROADCASTS(T)                                                                \
  BROADCASTS(Vector<T, 2>)                                                     \
  BROADCASTS(Vector<T, 3>)                                                     \
  BROADCASTS(Vector<T, 4>)                                                     \
  BROADCASTS(Vector<T, 8>)                                                     \
  BROADCASTS(Vector<T, 16>)                                                    \
  SHUFFLE(T, shuffle, by)                                                      \
  SHUFFLE(T, shuffle_xor, SubGroup::rank() ^ by)                               \
  SHUFFLE(T, shuffle_up, SubGroup::rank() - by)                                \
  SHUFFLE(T, shuffle_down, SubGroup::rank() + by)                              \
  DEVICE T sub_group_broadcast_first(T x) { return from_first(x); }            \
  DEVICE int sub_group_non_uniform_all_equal(T x) { return are_all_equal(x); } \
  DEVICE T sub_group_rotate(T x, int step) { return rotate(x, step, lanes); }  \
  DEVICE T sub_group_clustered_rotate(T x, int step, unsigned cluster) {       \
    return rotate(x, step, cluster);                                           \
  }
EACH_SCALAR(FUNCTIONS)

#define BITWISE(T) NON_UNIFORMS(and, And, T) NON_UNIFORMS(or, Or, T) NON_UNIFORMS(xor, Xor, T)
EACH_INTEGER(BITWISE)

NON_UNIFORMS_AS(logical_and, And, int, bool)
NON_UNIFORMS_AS(logical_or, Or, int, bool)
NON_UNIFORMS_AS(logical_xor, Xor, int, bool)
