// Copies of rectangular parts of buffers.

#include "api/opencl/commands.hpp"
#include "api/opencl/submission.hpp"

namespace weft::opencl {
namespace {

/// `a * b + c`.
std::size_t multiply_add(std::size_t a, std::size_t b, std::size_t c) {
  std::size_t result = 0;
  require(!__builtin_mul_overflow(a, b, &result) && !__builtin_add_overflow(result, c, &result),
          CL_INVALID_VALUE, "the region reaches beyond any address");
  return result;
}

core::Region place(const Layout& layout, const core::Extent& extent) {
  require(layout.origin != nullptr, CL_INVALID_VALUE, "an origin is null");
  const std::size_t row = layout.row_pitch != 0 ? layout.row_pitch : extent[0];
  require(row >= extent[0], CL_INVALID_VALUE, "row pitch {} is less than a row's {} bytes", row,
          extent[0]);
  const std::size_t rows = multiply_add(row, extent[1], 0);
  const std::size_t slice = layout.slice_pitch != 0 ? layout.slice_pitch : rows;
  require(slice >= rows && slice % row == 0, CL_INVALID_VALUE,
          "slice pitch {} must be a multiple of the row pitch, {}, and at least {}", slice, row,
          rows);
  const std::size_t* const origin = layout.origin;
  const std::size_t start = multiply_add(origin[2], slice, multiply_add(origin[1], row, origin[0]));
  multiply_add(extent[2], slice, start);
  return {.start = start, .row_pitch = row, .slice_pitch = slice};
}

core::Region region_of(const Memory& memory, const Layout& layout, const core::Extent& extent) {
  core::Region region = place(layout, extent);
  memory.require_inside({region.start, region.span(extent)});
  region.buffer = memory.core();
  return region;
}

core::Region region_of(const void* pointer, const Layout& layout, const core::Extent& extent) {
  require(pointer != nullptr, CL_INVALID_VALUE, "ptr is null");
  core::Region region = place(layout, extent);
  region.start += reinterpret_cast<std::uintptr_t>(pointer);
  return region;
}

}  // namespace

core::Extent read_extent(const std::size_t* region) {
  require(region != nullptr, CL_INVALID_VALUE, "region is null");
  require(region[0] != 0 && region[1] != 0 && region[2] != 0, CL_INVALID_VALUE,
          "the region {} x {} x {} is empty", region[0], region[1], region[2]);
  return {region[0], region[1], region[2]};
}

/// Walks the rows of both ends in the order of their addresses, as in a merge.
bool rows_overlap(const core::Copy& copy, std::size_t from_base, std::size_t to_base) {
  const auto& extent = copy.extent;
  const auto start_of = [&](const core::Region& region, std::size_t base, std::size_t row) {
    return base + region.start + (row / extent[1] * region.slice_pitch) +
           (row % extent[1] * region.row_pitch);
  };
  const std::size_t rows = extent[1] * extent[2];
  for (std::size_t from_row = 0, to_row = 0; from_row < rows && to_row < rows;) {
    const std::size_t read = start_of(copy.from, from_base, from_row);
    const std::size_t written = start_of(copy.to, to_base, to_row);
    if (read + extent[0] <= written) {
      ++from_row;
    } else if (written + extent[0] <= read) {
      ++to_row;
    } else {
      return true;
    }
  }
  return false;
}

core::Command copy_rectangle(const Queue& queue, cl_mem source, const Layout& source_layout,
                             cl_mem target, const Layout& target_layout,
                             const std::size_t* region) {
  const Memory& from = buffer_in(queue.context(), source);
  const Memory& to = buffer_in(queue.context(), target);
  const core::Extent extent = read_extent(region);
  core::Copy copy{region_of(from, source_layout, extent), region_of(to, target_layout, extent),
                  extent};
  require(source != target || copy.from.row_pitch == copy.to.row_pitch ||
              copy.from.slice_pitch == copy.to.slice_pitch,
          CL_INVALID_VALUE, "within one buffer, the row and slice pitches cannot both differ");
  require(&from.whole() != &to.whole() || !rows_overlap(copy, from.offset(), to.offset()),
          CL_MEM_COPY_OVERLAP, "the two regions of one buffer overlap");
  return copy;
}

}  // namespace weft::opencl

using namespace weft;
using namespace weft::opencl;

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                               const size_t* buffer_origin, const size_t* host_origin,
                               const size_t* region, size_t buffer_row_pitch,
                               size_t buffer_slice_pitch, size_t host_row_pitch,
                               size_t host_slice_pitch, void* pointer, cl_uint wait_count,
                               const cl_event* wait_list, cl_event* event) {
  return boundary(__func__, queue, [&] {
    Submission submission(queue, wait_count, wait_list, event);
    const Memory& memory = submission.buffer(buffer);
    const core::Extent extent = read_extent(region);
    core::Copy copy{
        region_of(memory, {buffer_origin, buffer_row_pitch, buffer_slice_pitch}, extent),
        region_of(pointer, {host_origin, host_row_pitch, host_slice_pitch}, extent), extent};
    memory.require_host_may_read();
    submission.enqueue_or_run(blocking, CL_COMMAND_READ_BUFFER_RECT, std::move(copy));
  });
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                const size_t* buffer_origin, const size_t* host_origin,
                                const size_t* region, size_t buffer_row_pitch,
                                size_t buffer_slice_pitch, size_t host_row_pitch,
                                size_t host_slice_pitch, const void* pointer, cl_uint wait_count,
                                const cl_event* wait_list, cl_event* event) {
  return boundary(__func__, queue, [&] {
    Submission submission(queue, wait_count, wait_list, event);
    const Memory& memory = submission.buffer(buffer);
    const core::Extent extent = read_extent(region);
    core::Copy copy{
        region_of(pointer, {host_origin, host_row_pitch, host_slice_pitch}, extent),
        region_of(memory, {buffer_origin, buffer_row_pitch, buffer_slice_pitch}, extent), extent};
    memory.require_host_may_write();
    submission.enqueue_or_run(blocking, CL_COMMAND_WRITE_BUFFER_RECT, std::move(copy));
  });
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem source, cl_mem target,
                               const size_t* source_origin, const size_t* target_origin,
                               const size_t* region, size_t source_row_pitch,
                               size_t source_slice_pitch, size_t target_row_pitch,
                               size_t target_slice_pitch, cl_uint wait_count,
                               const cl_event* wait_list, cl_event* event) {
  return boundary(__func__, queue, [&] {
    Submission submission(queue, wait_count, wait_list, event);
    submission.enqueue(
        CL_COMMAND_COPY_BUFFER_RECT,
        copy_rectangle(submission.queue(), source,
                       {source_origin, source_row_pitch, source_slice_pitch}, target,
                       {target_origin, target_row_pitch, target_slice_pitch}, region));
  });
}
