// Commands on images. To the core, each is a command on rows of bytes.

#include "api/opencl/commands.hpp"
#include "api/opencl/image_format.hpp"
#include "api/opencl/submission.hpp"

namespace weft::opencl {
namespace {

/// A part of an image that has been checked.
struct Box {
  Memory& memory;
  core::Region region;
  core::Extent bytes;
};

Box locate(const Queue& queue, const ImagePart& part) {
  Memory& memory = image_in(queue.context(), part.image);
  const Image& image = *memory.image();
  require(part.origin != nullptr, CL_INVALID_VALUE, "an origin is null");
  const core::Extent origin = image.type->to_texture(part.origin);
  core::Extent extent = image.type->to_texture(read_extent(part.region).data());
  const image::TextureLayout& layout = image.layout();
  const core::Extent whole{layout.width, layout.height, layout.planes};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    require(origin[axis] < whole[axis] && extent[axis] <= whole[axis] - origin[axis],
            CL_INVALID_VALUE,
            "{} x {} x {} texels from ({}, {}, {}) do not fit in an {} of {} x {} x {}", extent[0],
            extent[1], extent[2], origin[0], origin[1], origin[2], image.type->name, whole[0],
            whole[1], whole[2]);
  }
  extent[0] *= layout.format.bytes();
  return {memory, core::texels_from(origin, layout, {.buffer = memory.core()}), extent};
}

core::Region on_host(const Box& box, const void* pointer, std::size_t row_pitch,
                     std::size_t slice_pitch) {
  require(pointer != nullptr, CL_INVALID_VALUE, "ptr is null");
  const ImageType& type = *box.memory.image()->type;
  require(slice_pitch == 0 || type.has_planes(), CL_INVALID_VALUE,
          "an {} has no slices, so its slice pitch must be 0", type.name);
  core::Region region = core::Region::at(pointer);
  region.row_pitch = row_pitch != 0 ? row_pitch : box.bytes[0];
  region.slice_pitch = slice_pitch != 0 ? slice_pitch : region.row_pitch * box.bytes[1];
  require(region.row_pitch >= box.bytes[0] && region.slice_pitch / box.bytes[1] >= region.row_pitch,
          CL_INVALID_VALUE, "pitches {} and {} leave no room for {} rows of {} bytes", row_pitch,
          slice_pitch, box.bytes[1], box.bytes[0]);
  return region;
}

core::Region in_buffer(const Queue& queue, const Box& box, cl_mem handle, std::size_t offset) {
  const Memory& buffer = buffer_in(queue.context(), handle);
  require(box.memory.parent().handle() != handle, CL_INVALID_MEM_OBJECT,
          "the image was made from this same buffer");
  const auto [row, rows, planes] = box.bytes;
  buffer.require_inside({offset, row * rows * planes});
  return {.buffer = buffer.core(), .start = offset, .row_pitch = row, .slice_pitch = row * rows};
}

}  // namespace

core::Command copy_image(const Queue& queue, const ImagePart& source, cl_mem target,
                         const std::size_t* target_origin) {
  const Image& read = *image_in(queue.context(), source.image).image();
  const Image& written = *image_in(queue.context(), target).image();
  require(read.layout().format == written.layout().format, CL_IMAGE_FORMAT_MISMATCH,
          "the two images have different formats");
  const Box from = locate(queue, source);
  const Box to = locate(queue, {target, target_origin, source.region});
  core::Copy copy{from.region, to.region, from.bytes};
  // Between a 1D array and any other image, layers stand for rows.
  if (from.bytes != to.bytes) {
    core::Region& layered = from.bytes[1] == 1 ? copy.from : copy.to;
    layered.row_pitch = layered.slice_pitch;
    copy.extent = from.bytes[1] == 1 ? to.bytes : from.bytes;
  }
  require(&from.memory.whole() != &to.memory.whole() ||
              !rows_overlap(copy, from.memory.offset(), to.memory.offset()),
          CL_MEM_COPY_OVERLAP, "the two regions of one image overlap");
  return copy;
}

core::Command copy_image_to_buffer(const Queue& queue, const ImagePart& source, cl_mem target,
                                   std::size_t offset) {
  const Box box = locate(queue, source);
  return core::Copy{box.region, in_buffer(queue, box, target, offset), box.bytes};
}

core::Command copy_buffer_to_image(const Queue& queue, cl_mem source, std::size_t offset,
                                   const ImagePart& target) {
  const Box box = locate(queue, target);
  return core::Copy{in_buffer(queue, box, source, offset), box.region, box.bytes};
}

core::Command fill_image(const Queue& queue, const ImagePart& target, const void* colour) {
  const Box box = locate(queue, target);
  require(colour != nullptr, CL_INVALID_VALUE, "fill_color is null");
  return core::Fill{box.region, box.bytes,
                    encode_texel(box.memory.image()->layout().format, colour)};
}

}  // namespace weft::opencl

using namespace weft;
using namespace weft::opencl;

cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                          const size_t* origin, const size_t* region, size_t row_pitch,
                          size_t slice_pitch, void* pointer, cl_uint wait_count,
                          const cl_event* wait_list, cl_event* event) {
  return boundary(__func__, queue, [&] {
    Submission submission(queue, wait_count, wait_list, event);
    const Box box = locate(submission.queue(), {image, origin, region});
    core::Copy copy{box.region, on_host(box, pointer, row_pitch, slice_pitch), box.bytes};
    box.memory.require_host_may_read();
    submission.enqueue_or_run(blocking, CL_COMMAND_READ_IMAGE, std::move(copy));
  });
}

cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                           const size_t* origin, const size_t* region, size_t row_pitch,
                           size_t slice_pitch, const void* pointer, cl_uint wait_count,
                           const cl_event* wait_list, cl_event* event) {
  return boundary(__func__, queue, [&] {
    Submission submission(queue, wait_count, wait_list, event);
    const Box box = locate(submission.queue(), {image, origin, region});
    core::Copy copy{on_host(box, pointer, row_pitch, slice_pitch), box.region, box.bytes};
    box.memory.require_host_may_write();
    submission.enqueue_or_run(blocking, CL_COMMAND_WRITE_IMAGE, std::move(copy));
  });
}

cl_int clEnqueueCopyImage(cl_command_queue queue, cl_mem source, cl_mem target,
                          const size_t* source_origin, const size_t* target_origin,
                          const size_t* region, cl_uint wait_count, const cl_event* wait_list,
                          cl_event* event) {
  return boundary(__func__, queue, [&] {
    Submission submission(queue, wait_count, wait_list, event);
    submission.enqueue(
        CL_COMMAND_COPY_IMAGE,
        copy_image(submission.queue(), {source, source_origin, region}, target, target_origin));
  });
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem buffer,
                                  const size_t* origin, const size_t* region, size_t offset,
                                  cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  return boundary(__func__, queue, [&] {
    Submission submission(queue, wait_count, wait_list, event);
    submission.enqueue(
        CL_COMMAND_COPY_IMAGE_TO_BUFFER,
        copy_image_to_buffer(submission.queue(), {image, origin, region}, buffer, offset));
  });
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem image,
                                  size_t offset, const size_t* origin, const size_t* region,
                                  cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  return boundary(__func__, queue, [&] {
    Submission submission(queue, wait_count, wait_list, event);
    submission.enqueue(
        CL_COMMAND_COPY_BUFFER_TO_IMAGE,
        copy_buffer_to_image(submission.queue(), buffer, offset, {image, origin, region}));
  });
}

cl_int clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void* colour,
                          const size_t* origin, const size_t* region, cl_uint wait_count,
                          const cl_event* wait_list, cl_event* event) {
  return boundary(__func__, queue, [&] {
    Submission submission(queue, wait_count, wait_list, event);
    submission.enqueue(CL_COMMAND_FILL_IMAGE,
                       fill_image(submission.queue(), {image, origin, region}, colour));
  });
}

void* clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                        const size_t* origin, const size_t* region, size_t* row_pitch,
                        size_t* slice_pitch, cl_uint wait_count, const cl_event* wait_list,
                        cl_event* event, cl_int* code) {
  return boundary(__func__, queue, code, [&]() -> void* {
    Submission submission(queue, wait_count, wait_list, event);
    const auto [memory, texels, bytes] = locate(submission.queue(), {image, origin, region});
    const bool has_planes = memory.image()->type->has_planes();
    require(row_pitch != nullptr && (slice_pitch != nullptr || !has_planes), CL_INVALID_VALUE,
            "there is nowhere to put a pitch");
    core::Migrate migrate{.parts = {{memory.core(), {texels.start, texels.span(bytes)}}},
                          .access = access_for_map(memory, flags),
                          .to_host = true};
    // What lies between its rows is kept.
    if (migrate.access == core::Access::overwrite &&
        texels.span(bytes) != bytes[0] * bytes[1] * bytes[2]) {
      migrate.access = core::Access::modify;
    }
    std::byte* const address = texels.address_in(core::host);
    submission.enqueue_or_run(blocking, CL_COMMAND_MAP_IMAGE, std::move(migrate));
    memory.add_mapping(address);
    *row_pitch = texels.row_pitch;
    if (slice_pitch != nullptr) {
      *slice_pitch = has_planes ? texels.slice_pitch : 0;
    }
    return address;
  });
}
