/* Device memory for images. Link with -lnppisu. */
#ifndef NV_NPPI_SUPPORT_FUNCTIONS_H
#define NV_NPPI_SUPPORT_FUNCTIONS_H

#include "nppdefs.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The type of a channel, and how many a pixel has. */
/* clang-format off */
#define __WEFT_NPP_PIXELS(X)                      \
  X(8u, 1)   X(8u, 2)   X(8u, 3)   X(8u, 4)       \
  X(16u, 1)  X(16u, 2)  X(16u, 3)  X(16u, 4)      \
  X(16s, 1)  X(16s, 2)             X(16s, 4)      \
  X(16sc, 1) X(16sc, 2) X(16sc, 3) X(16sc, 4)     \
  X(32s, 1)             X(32s, 3)  X(32s, 4)      \
  X(32sc, 1) X(32sc, 2) X(32sc, 3) X(32sc, 4)     \
  X(32f, 1)  X(32f, 2)  X(32f, 3)  X(32f, 4)      \
  X(32fc, 1) X(32fc, 2) X(32fc, 3) X(32fc, 4)
/* clang-format on */

/* Such as nppiMalloc_8u_C1. The step is the bytes from row to row. A failure returns null. */
#define __WEFT_DECLARE(type, channels) \
  Npp##type* nppiMalloc_##type##_C##channels(int width, int height, int* step);
__WEFT_NPP_PIXELS(__WEFT_DECLARE)
#undef __WEFT_DECLARE

void nppiFree(void* image);

#ifdef __cplusplus
}
#endif

#endif
