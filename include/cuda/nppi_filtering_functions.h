/* Of NPP's filters, the exact Euclidean distance transform. Link with -lnppif. */
#ifndef NV_NPPI_FILTERING_FUNCTIONS_H
#define NV_NPPI_FILTERING_FUNCTIONS_H

#include "nppdefs.h"

#ifdef __cplusplus
extern "C" {
#endif

NppStatus nppiDistanceTransformPBAGetBufferSize(NppiSize size, size_t* scratch_bytes);

/* Sites are the pixels from `least_site` to `greatest_site`. Each pixel of an output tells of the
   site that is nearest to it, and any output may be null:

     voronoi, indices   The site's x and y.
     offsets            The pixel's x and y less the site's, or in an Abs form their magnitudes.
     distances          The distance, which an integer truncates.

   Steps are the bytes from row to row. */
#define __WEFT_PBA_PARAMETERS(Source, Offset, Distance)                                       \
  Source *source, int source_step, Source least_site, Source greatest_site, Npp16s *voronoi,  \
      int voronoi_step, Npp16s *indices, int indices_step, Offset *offsets, int offsets_step, \
      Distance *distances, int distances_step, NppiSize size, Npp8u *scratch

#define __WEFT_PBA(types, Source, Distance, ...)                     \
  NppStatus nppiDistanceTransformPBA_##types##_C1R_Ctx(              \
      __WEFT_PBA_PARAMETERS(Source, Npp16s, Distance), __VA_ARGS__); \
  NppStatus nppiDistanceTransformAbsPBA_##types##_C1R_Ctx(           \
      __WEFT_PBA_PARAMETERS(Source, Npp16u, Distance), __VA_ARGS__);

__WEFT_PBA(8u16u, Npp8u, Npp16u, NppStreamContext context)
__WEFT_PBA(8s16u, Npp8s, Npp16u, NppStreamContext context)
__WEFT_PBA(16u16u, Npp16u, Npp16u, NppStreamContext context)
__WEFT_PBA(16s16u, Npp16s, Npp16u, NppStreamContext context)

__WEFT_PBA(8u32f, Npp8u, Npp32f, NppStreamContext context)
__WEFT_PBA(8s32f, Npp8s, Npp32f, NppStreamContext context)
__WEFT_PBA(16u32f, Npp16u, Npp32f, NppStreamContext context)
__WEFT_PBA(16s32f, Npp16s, Npp32f, NppStreamContext context)

/* On the CPU, the scratch for antialiasing must be null. */
__WEFT_PBA(8u64f, Npp8u, Npp64f, Npp8u* antialiasing, NppStreamContext context)
__WEFT_PBA(8s64f, Npp8s, Npp64f, Npp8u* antialiasing, NppStreamContext context)
__WEFT_PBA(16u64f, Npp16u, Npp64f, Npp8u* antialiasing, NppStreamContext context)
__WEFT_PBA(16s64f, Npp16s, Npp64f, Npp8u* antialiasing, NppStreamContext context)
__WEFT_PBA(32f64f, Npp32f, Npp64f, Npp8u* antialiasing, NppStreamContext context)
__WEFT_PBA(64f, Npp64f, Npp64f, Npp8u* antialiasing, NppStreamContext context)

#undef __WEFT_PBA
#undef __WEFT_PBA_PARAMETERS

#ifdef __cplusplus
}
#endif

#endif
