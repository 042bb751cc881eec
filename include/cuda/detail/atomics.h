// Atomic functions. On a CPU, the strongest order and the widest scope serve every request, since
// programs build locks from these. For a GPU, the compiler goes by their names.
#pragma once

#include "../vector_types.h"
#include "intrinsics.h"

#define __WEFT_ATOMIC(name, Value, builtin)                      \
  __WEFT_REPLACEABLE_DEVICE Value name(Value* at, Value value) { \
    return builtin(at, value, __ATOMIC_SEQ_CST);                 \
  }
#define __WEFT_ATOMIC_CAS(name, Value)                                           \
  __WEFT_REPLACEABLE_DEVICE Value name(Value* at, Value expected, Value value) { \
    return __sync_val_compare_and_swap(at, expected, value);                     \
  }

#define __WEFT_ATOMIC_LOGIC(scope, Value)                    \
  __WEFT_ATOMIC(atomicMin##scope, Value, __atomic_fetch_min) \
  __WEFT_ATOMIC(atomicMax##scope, Value, __atomic_fetch_max) \
  __WEFT_ATOMIC(atomicAnd##scope, Value, __atomic_fetch_and) \
  __WEFT_ATOMIC(atomicOr##scope, Value, __atomic_fetch_or)   \
  __WEFT_ATOMIC(atomicXor##scope, Value, __atomic_fetch_xor)
#define __WEFT_ATOMIC_INTEGER(scope, Value)                    \
  __WEFT_ATOMIC_LOGIC(scope, Value)                            \
  __WEFT_ATOMIC(atomicAdd##scope, Value, __atomic_fetch_add)   \
  __WEFT_ATOMIC(atomicExch##scope, Value, __atomic_exchange_n) \
  __WEFT_ATOMIC_CAS(atomicCAS##scope, Value)

#define __WEFT_ATOMICS(scope)                                                                   \
  __WEFT_ATOMIC_INTEGER(scope, int)                                                             \
  __WEFT_ATOMIC_INTEGER(scope, unsigned)                                                        \
  __WEFT_ATOMIC_INTEGER(scope, unsigned long long)                                              \
  __WEFT_ATOMIC_LOGIC(scope, long long)                                                         \
  __WEFT_ATOMIC_CAS(atomicCAS##scope, unsigned short)                                           \
  __WEFT_ATOMIC(atomicSub##scope, int, __atomic_fetch_sub)                                      \
  __WEFT_ATOMIC(atomicSub##scope, unsigned, __atomic_fetch_sub)                                 \
  __WEFT_ATOMIC(atomicInc##scope, unsigned, __atomic_fetch_uinc)                                \
  __WEFT_ATOMIC(atomicDec##scope, unsigned, __atomic_fetch_udec)                                \
  __WEFT_ATOMIC(atomicAdd##scope, float, __atomic_fetch_add)                                    \
  __WEFT_ATOMIC(atomicAdd##scope, double, __atomic_fetch_add)                                   \
  __WEFT_REPLACEABLE_DEVICE float atomicExch##scope(float* at, float value) {                   \
    return __builtin_bit_cast(                                                                  \
        float, atomicExch(reinterpret_cast<int*>(at), __builtin_bit_cast(int, value)));         \
  }                                                                                             \
  __WEFT_REPLACEABLE_DEVICE float2 atomicAdd##scope(float2* at, float2 value) {                 \
    return {atomicAdd(&at->x, value.x), atomicAdd(&at->y, value.y)};                            \
  }                                                                                             \
  __WEFT_REPLACEABLE_DEVICE float4 atomicAdd##scope(float4* at, float4 value) {                 \
    return {atomicAdd(&at->x, value.x), atomicAdd(&at->y, value.y), atomicAdd(&at->z, value.z), \
            atomicAdd(&at->w, value.w)};                                                        \
  }

__WEFT_ATOMICS()
__WEFT_ATOMICS(_block)
__WEFT_ATOMICS(_system)
