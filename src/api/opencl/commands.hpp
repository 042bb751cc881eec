#pragma once

#include <cstddef>

#include "api/opencl/memory.hpp"
#include "api/opencl/queue.hpp"
#include "core/command.hpp"

/// The commands that several entry points make, to enqueue or to record. Each function checks the
/// application's arguments for a command on `queue`. One with nothing to do is a marker.
namespace weft::opencl {

struct NdRange {
  cl_uint dimensions;
  const std::size_t* offset;
  const std::size_t* global_size;
  const std::size_t* local_size;
};

/// One end of a rectangular copy. A pitch of 0 means that there are no gaps.
struct Layout {
  const std::size_t* origin;
  std::size_t row_pitch;
  std::size_t slice_pitch;
};

struct Pattern {
  const void* bytes;
  std::size_t size;
};

void require_map_flags(cl_map_flags flags);
core::Access access_for_map(const Memory& memory, cl_map_flags flags);
void require_migration_flags(cl_mem_migration_flags flags);
/// Refuses one that is null or empty.
core::Extent read_extent(const std::size_t* region);
/// Of a copy within one buffer, in which its two ends start at those offsets.
bool rows_overlap(const core::Copy& copy, std::size_t from_base, std::size_t to_base);

core::Command launch_kernel(const Queue& queue, cl_kernel handle, const NdRange& range);

core::Command copy_buffer(const Queue& queue, cl_mem source, std::size_t source_offset,
                          cl_mem target, std::size_t target_offset, std::size_t size);
core::Command copy_rectangle(const Queue& queue, cl_mem source, const Layout& source_layout,
                             cl_mem target, const Layout& target_layout, const std::size_t* region);
core::Command copy_memory(const Queue& queue, const void* source, void* target, std::size_t size);

core::Command fill_buffer(const Queue& queue, cl_mem buffer, std::size_t offset, std::size_t size,
                          Pattern pattern);
core::Command fill_memory(const Queue& queue, void* target, std::size_t size, Pattern pattern);

/// Some texels of an image, as the API names them.
struct ImagePart {
  cl_mem image;
  const std::size_t* origin;
  const std::size_t* region;
};

core::Command copy_image(const Queue& queue, const ImagePart& source, cl_mem target,
                         const std::size_t* target_origin);
core::Command copy_image_to_buffer(const Queue& queue, const ImagePart& source, cl_mem target,
                                   std::size_t offset);
core::Command copy_buffer_to_image(const Queue& queue, cl_mem source, std::size_t offset,
                                   const ImagePart& target);
core::Command fill_image(const Queue& queue, const ImagePart& target, const void* colour);

}  // namespace weft::opencl
