// The usual operators for reductions and scans.
#pragma once

#include "../cooperative_groups.h"

#define __WEFT_GROUP_OPERATOR(name, combination)                                   \
  template <class Value>                                                           \
  struct name {                                                                    \
    __WEFT_DEVICE Value operator()(Value a, Value b) const { return combination; } \
  };

namespace cooperative_groups {

__WEFT_GROUP_OPERATOR(plus, a + b)
__WEFT_GROUP_OPERATOR(less, b < a ? b : a)
__WEFT_GROUP_OPERATOR(greater, a < b ? b : a)
__WEFT_GROUP_OPERATOR(bit_and, a& b)
__WEFT_GROUP_OPERATOR(bit_or, a | b)
__WEFT_GROUP_OPERATOR(bit_xor, a ^ b)

}  // namespace cooperative_groups
