// The functions that ask where a generic pointer leads.

#include "compiler/ptx/library/device.cuh"

enum Space : unsigned { private_space = 5, global_space = 1, local_space = 3 };

extern "C" DEVICE __attribute__((const)) Space __weft_space_of(const void* pointer);

#define IN(space) __attribute__((address_space(space)))

extern "C" {
DEVICE IN(global_space) void* __to_global(void* pointer) {
  return __weft_space_of(pointer) == global_space ? (IN(global_space) void*)pointer : nullptr;
}
DEVICE IN(local_space) void* __to_local(void* pointer) {
  return __weft_space_of(pointer) == local_space ? (IN(local_space) void*)pointer : nullptr;
}
DEVICE void* __to_private(void* pointer) {
  return __weft_space_of(pointer) == private_space ? pointer : nullptr;
}
}

DEVICE unsigned get_fence(const void* pointer) {
  enum : unsigned { local_fence = 1, global_fence = 2 };
  return __weft_space_of(pointer) == local_space ? local_fence : global_fence;
}
DEVICE unsigned get_fence(void* pointer) { return get_fence(static_cast<const void*>(pointer)); }
