// Copies that a group shares. Each thread does its part at once, so waiting is only a barrier.
#ifndef _COOPERATIVE_GROUPS_MEMCPY_ASYNC
#define _COOPERATIVE_GROUPS_MEMCPY_ASYNC

#if defined(__CUDACC__) && defined(__CUDA__)
#include "../cooperative_groups.h"

namespace __weft {

template <class Unit, class Group>
__WEFT_DEVICE void copy_units(const Group& group, void* to, const void* from, __SIZE_TYPE__ bytes) {
  for (__SIZE_TYPE__ index = group.thread_rank(); index < bytes / sizeof(Unit);
       index += group.size()) {
    static_cast<Unit*>(to)[index] = static_cast<const Unit*>(from)[index];
  }
}

}  // namespace __weft

namespace cooperative_groups {

template <class Group>
__WEFT_DEVICE void memcpy_async(const Group& group, void* to, const void* from,
                                __SIZE_TYPE__ bytes) {
  const auto bits =
      reinterpret_cast<__UINTPTR_TYPE__>(to) | reinterpret_cast<__UINTPTR_TYPE__>(from) | bytes;
  if (bits % sizeof(unsigned) == 0) return __weft::copy_units<unsigned>(group, to, from, bytes);
  __weft::copy_units<unsigned char>(group, to, from, bytes);
}

// These sizes count elements.
template <class Group, class Element>
__WEFT_DEVICE void memcpy_async(const Group& group, Element* to, __SIZE_TYPE__ room,
                                const Element* from, __SIZE_TYPE__ count) {
  cooperative_groups::memcpy_async(group, to, from,
                                   (count < room ? count : room) * sizeof(Element));
}

template <class Group>
__WEFT_DEVICE void wait(const Group& group) {
  group.sync();
}

template <unsigned stages, class Group>
__WEFT_DEVICE void wait_prior(const Group& group) {
  group.sync();
}

}  // namespace cooperative_groups
#endif

#endif
