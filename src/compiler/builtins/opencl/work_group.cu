// The collective functions of a work-group.

#include "compiler/builtins/opencl/groups.cuh"

using namespace weft::groups;

DEVICE int work_group_any(int vote) { return __weft_barrier_count(vote) != 0; }
DEVICE int work_group_all(int vote) { return __weft_barrier_count(vote == 0) == 0; }

template <class T>
HELPER T broadcast(T value, size_t x, size_t y = 0, size_t z = 0) {
  T& slot = scratch_of<T, 1>[0];
  if (WorkGroup::rank() == x + (get_local_size(0) * (y + (get_local_size(1) * z)))) slot = value;
  WorkGroup::wait();
  value = slot;
  WorkGroup::wait();
  return value;
}

#define COLLECTIVE(collective, name, Operation, T)       \
  DEVICE T work_group_##collective##_##name(T x) {       \
    return over_work_group<collective, Operation<T>>(x); \
  }
#define COLLECTIVES(...) EACH_COLLECTIVE(COLLECTIVE, __VA_ARGS__)

#define FUNCTIONS(T)                                                                            \
  EACH_BASIC_OPERATION(COLLECTIVES, T)                                                          \
  DEVICE T work_group_broadcast(T value, size_t x) { return broadcast(value, x); }              \
  DEVICE T work_group_broadcast(T value, size_t x, size_t y) { return broadcast(value, x, y); } \
  DEVICE T work_group_broadcast(T value, size_t x, size_t y, size_t z) {                        \
    return broadcast(value, x, y, z);                                                           \
  }
EACH_SCALAR(FUNCTIONS)
