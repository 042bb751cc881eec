#include "api/cuda/libraries/npp/npp.hpp"

#include <algorithm>
#include <cstring>

#include "api/cuda/libraries/entry.hpp"
#include "math/distance/nearest_sites.hpp"

namespace weft::cuda::npp {
namespace {

using math::Pixel;

/// Rows of T, which may be absent.
template <class T>
class Image {
 public:
  Image(T* start, int step, NppiSize size, int channels, const char* name)
      : start_(start), step_(step) {
    if (start == nullptr) {
      return;
    }
    const int row_bytes = size.width * channels * sizeof(T);
    require(step >= row_bytes, NPP_STEP_ERROR, "the step of {} is {}, and a row takes {} bytes",
            name, step, row_bytes);
    require(step % sizeof(T) == 0, NPP_NOT_EVEN_STEP_ERROR,
            "the step of {} is {}, which is not a multiple of {}", name, step, sizeof(T));
    require(reinterpret_cast<std::uintptr_t>(start) % sizeof(T) == 0, NPP_ALIGNMENT_ERROR,
            "{}, at {}, is not aligned to {} bytes", name, static_cast<void*>(start), sizeof(T));
    library::require_bytes(start, (size.height - 1.0) * step + row_bytes, name);
  }

  explicit operator bool() const { return start_ != nullptr; }
  [[nodiscard]] T* row(int y) const { return start_ + y * (step_ / sizeof(T)); }

 private:
  T* start_;
  std::size_t step_;
};

/// It has a spare byte, since the scratch may start anywhere.
std::size_t scratch_bytes(NppiSize size) {
  const auto is_valid = [](int side) { return side >= 1 && side <= math::longest_image_side; };
  require(is_valid(size.width) && is_valid(size.height), NPP_SIZE_ERROR,
          "the region is {} by {} pixels, and each side must be from 1 to {}", size.width,
          size.height, math::longest_image_side);
  return sizeof(std::int16_t) * size.width * size.height + 1;
}

std::int16_t* checked_scratch(Npp8u* scratch, NppiSize size) {
  require_pointer(scratch, "the scratch buffer");
  library::require_array(scratch, scratch_bytes(size), "the scratch buffer");
  return reinterpret_cast<std::int16_t*>(scratch + reinterpret_cast<std::uintptr_t>(scratch) % 2);
}

void get_buffer_size(NppiSize size, std::size_t* bytes) {
  require_pointer(bytes, "the place for the size");
  *bytes = scratch_bytes(size);
}

template <class Source, class Offset, class Distance>
void transform(Source* source_start, int source_step, Source least_site, Source greatest_site,
               Npp16s* voronoi_start, int voronoi_step, Npp16s* indices_start, int indices_step,
               Offset* offsets_start, int offsets_step, Distance* distances_start,
               int distances_step, NppiSize size, Npp8u* scratch_start, NppStreamContext context) {
  require_pointer(source_start, "the source");
  std::int16_t* const scratch = checked_scratch(scratch_start, size);
  const Image source(source_start, source_step, size, 1, "the source");
  const Image voronoi(voronoi_start, voronoi_step, size, 2, "the Voronoi diagram");
  const Image indices(indices_start, indices_step, size, 2, "the image of Voronoi indices");
  const Image offsets(offsets_start, offsets_step, size, 2, "the image of Manhattan distances");
  const Image distances(distances_start, distances_step, size, 1, "the transform");
  require(voronoi || indices || offsets || distances, NPP_NULL_POINTER_ERROR,
          "all four outputs are null");

  const auto mark_sites = [=](Pixel start, std::span<std::int16_t> marks) {
    std::ranges::transform(
        std::span(source.row(start.y) + start.x, marks.size()), marks.begin(),
        [=](Source value) { return value >= least_site && value <= greatest_site; });
  };
  const auto take_row = [=](int y, std::span<const Pixel> nearest) {
    for (const Image<Npp16s>& sites : {voronoi, indices}) {
      if (sites) {
        std::memcpy(sites.row(y), nearest.data(), nearest.size_bytes());
      }
    }
    if (offsets) {
      math::write_offsets(y, nearest, offsets.row(y));
    }
    if (distances) {
      math::write_distances(y, nearest, distances.row(y));
    }
  };
  library::enqueue(
      context.hStream, math::time_of_site_search(size.width, size.height),
      std::bind_front(math::find_nearest_sites,
                      math::SiteSearch{size.width, size.height, scratch, mark_sites, take_row}));
}

template <class Source, class Offset, class Distance>
void transform_or_antialias(Source* source, int source_step, Source least_site,
                            Source greatest_site, Npp16s* voronoi, int voronoi_step,
                            Npp16s* indices, int indices_step, Offset* offsets, int offsets_step,
                            Distance* distances, int distances_step, NppiSize size, Npp8u* scratch,
                            Npp8u* antialiasing, NppStreamContext context) {
  require(antialiasing == nullptr, cudaErrorNotSupported,
          "the CPU has no antialiased distance transform. Pass null for the antialiasing buffer");
  transform(source, source_step, least_site, greatest_site, voronoi, voronoi_step, indices,
            indices_step, offsets, offsets_step, distances, distances_step, size, scratch, context);
}

}  // namespace

WEFT_ENTRY(Npp, host, nppiDistanceTransformPBAGetBufferSize, 2, get_buffer_size)

#define WEFT_PBA(types, Source, Distance, count, function)                    \
  WEFT_ENTRY(Npp, work, nppiDistanceTransformPBA_##types##_C1R_Ctx, count,    \
             function<Source, Npp16s, Distance>)                              \
  WEFT_ENTRY(Npp, work, nppiDistanceTransformAbsPBA_##types##_C1R_Ctx, count, \
             function<Source, Npp16u, Distance>)

WEFT_PBA(8u16u, Npp8u, Npp16u, 15, transform)
WEFT_PBA(8s16u, Npp8s, Npp16u, 15, transform)
WEFT_PBA(16u16u, Npp16u, Npp16u, 15, transform)
WEFT_PBA(16s16u, Npp16s, Npp16u, 15, transform)
WEFT_PBA(8u32f, Npp8u, Npp32f, 15, transform)
WEFT_PBA(8s32f, Npp8s, Npp32f, 15, transform)
WEFT_PBA(16u32f, Npp16u, Npp32f, 15, transform)
WEFT_PBA(16s32f, Npp16s, Npp32f, 15, transform)
WEFT_PBA(8u64f, Npp8u, Npp64f, 16, transform_or_antialias)
WEFT_PBA(8s64f, Npp8s, Npp64f, 16, transform_or_antialias)
WEFT_PBA(16u64f, Npp16u, Npp64f, 16, transform_or_antialias)
WEFT_PBA(16s64f, Npp16s, Npp64f, 16, transform_or_antialias)
WEFT_PBA(32f64f, Npp32f, Npp64f, 16, transform_or_antialias)
WEFT_PBA(64f, Npp64f, Npp64f, 16, transform_or_antialias)

}  // namespace weft::cuda::npp
