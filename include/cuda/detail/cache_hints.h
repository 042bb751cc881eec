// Loads and stores with advice for a GPU's caches.
#pragma once

#include "intrinsics.h"

namespace __weft {

template <class Pointer>
using Pointee = __remove_cv(__remove_pointer(Pointer));

template <class Value, bool is_scalar = __is_scalar(Value)>
struct Uncached {
  using type = const volatile Value;
};
// Structures cannot be copied from volatile memory.
template <class Value>
struct Uncached<Value, false> {
  using type = const Value;
};

}  // namespace __weft

// Taking any Pointer, these do not clash with a program's own template for `const Value*`.
#define __WEFT_HINTED_LOAD(name)                              \
  template <class Pointer>                                    \
  __WEFT_DEVICE __weft::Pointee<Pointer> name(Pointer from) { \
    return *from;                                             \
  }
#define __WEFT_UNCACHED_LOAD(name)                                                         \
  template <class Pointer>                                                                 \
  __WEFT_DEVICE __weft::Pointee<Pointer> name(Pointer from) {                              \
    return *static_cast<typename __weft::Uncached<__weft::Pointee<Pointer>>::type*>(from); \
  }
#define __WEFT_HINTED_STORE(name)                                       \
  template <class Pointer>                                              \
  __WEFT_DEVICE void name(Pointer to, __weft::Pointee<Pointer> value) { \
    *to = value;                                                        \
  }

__WEFT_HINTED_LOAD(__ldg)
__WEFT_HINTED_LOAD(__ldca)
__WEFT_HINTED_LOAD(__ldcs)
__WEFT_HINTED_LOAD(__ldlu)
// Programs use these to wait for what another block writes.
__WEFT_UNCACHED_LOAD(__ldcg)
__WEFT_UNCACHED_LOAD(__ldcv)
__WEFT_HINTED_STORE(__stcg)
__WEFT_HINTED_STORE(__stcs)
__WEFT_HINTED_STORE(__stwb)
__WEFT_HINTED_STORE(__stwt)
