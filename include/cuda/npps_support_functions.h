/* Device memory for signals and for scratch. Link with -lnpps. */
#ifndef NV_NPPS_SUPPORT_FUNCTIONS_H
#define NV_NPPS_SUPPORT_FUNCTIONS_H

#include "nppdefs.h"

#ifdef __cplusplus
extern "C" {
#endif

/* clang-format off */
#define __WEFT_NPP_SAMPLES(X)                                                      \
  X(8u) X(8s) X(16u) X(16s) X(16sc) X(32u) X(32s) X(32sc) X(32f) X(32fc) X(64s) X(64sc) \
  X(64f) X(64fc)
/* clang-format on */

/* Such as nppsMalloc_8u. A failure returns null. */
#define __WEFT_DECLARE(type) Npp##type* nppsMalloc_##type(size_t count);
__WEFT_NPP_SAMPLES(__WEFT_DECLARE)
#undef __WEFT_DECLARE

void nppsFree(void* signal);

#ifdef __cplusplus
}
#endif

#endif
