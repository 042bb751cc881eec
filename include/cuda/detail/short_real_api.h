// All of one 16-bit floating-point type. cuda_fp16.h and cuda_bf16.h each include this once, after
// defining the names that differ between them, which are those undefined below.

// clang-format off
#include "short_real_types.h"
#include "short_real_conversions.h"
#include "short_real_arithmetic.h"
// clang-format on

#undef __WEFT_ONE
#undef __WEFT_TWO
#undef __WEFT_ONE_RAW
#undef __WEFT_TWO_RAW
#undef __WEFT_FORMAT
#undef __WEFT_NAME
#undef __WEFT_DUPLICATE
#undef __WEFT_HAS_CONVERSIONS
#undef __WEFT_HAS_OPERATORS
#undef __WEFT_HAS_PAIR_OPERATORS
