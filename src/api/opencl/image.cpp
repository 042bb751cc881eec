// Making images, and asking about them.

#include "api/opencl/image.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>

#include "api/opencl/image_format.hpp"
#include "api/opencl/memory.hpp"
#include "core/check/guarded_memory.hpp"

namespace weft::opencl {
namespace {

using image::TextureLayout;

constexpr auto image_types = std::to_array<ImageType>({
    {CL_MEM_OBJECT_IMAGE1D, "image1d_t", 1, false},
    {CL_MEM_OBJECT_IMAGE1D_BUFFER, "image1d_buffer_t", 1, false},
    {CL_MEM_OBJECT_IMAGE1D_ARRAY, "image1d_array_t", 1, true},
    {CL_MEM_OBJECT_IMAGE2D, "image2d_t", 2, false},
    {CL_MEM_OBJECT_IMAGE2D_ARRAY, "image2d_array_t", 2, true},
    {CL_MEM_OBJECT_IMAGE3D, "image3d_t", 3, false},
});

core::Extent extent_of(const cl_image_desc& description, const ImageType& type) {
  const bool is_solid = type.dimensions == 3;
  const core::Extent extent{description.image_width,
                            type.dimensions > 1 ? description.image_height : 1,
                            is_solid        ? description.image_depth
                            : type.is_array ? description.image_array_size
                                            : 1};
  const std::size_t side = is_solid ? ImageType::longest_solid_side
                           : type.code == CL_MEM_OBJECT_IMAGE1D_BUFFER ? ImageType::longest_buffer
                                                                       : ImageType::longest_side;
  const std::size_t planes = is_solid ? side : ImageType::most_layers;
  const auto [width, height, depth] = extent;
  require(width != 0 && height != 0 && depth != 0, CL_INVALID_IMAGE_SIZE,
          "an image of {} x {} x {} is empty", width, height, depth);
  require(width <= side && height <= side && depth <= planes, CL_INVALID_IMAGE_SIZE,
          "{} x {} x {} is too large: an {} has sides of up to {}, and up to {} layers or slices",
          width, height, depth, type.name, side, planes);
  return extent;
}

/// Of memory that the application has laid out.
TextureLayout given_layout(image::TexelFormat format, const core::Extent& extent,
                           const cl_image_desc& description, const ImageType& type) {
  constexpr std::size_t limit = std::numeric_limits<std::uint32_t>::max();
  TextureLayout layout = core::lay_out(format, extent, {});
  if (const std::size_t pitch = description.image_row_pitch; pitch != 0) {
    require(pitch >= layout.row_pitch && pitch % format.bytes() == 0 && pitch <= limit,
            CL_INVALID_IMAGE_DESCRIPTOR,
            "row pitch {} must be a multiple of a texel's {} bytes, from {} to {}", pitch,
            format.bytes(), layout.row_pitch, limit);
    layout.row_pitch = pitch;
  }
  if (const std::size_t pitch = description.image_slice_pitch; pitch != 0 && type.has_planes()) {
    const std::size_t rows = pitch / layout.row_pitch;
    require(rows >= layout.height && pitch % layout.row_pitch == 0 && rows <= limit / layout.planes,
            CL_INVALID_IMAGE_DESCRIPTOR,
            "slice pitch {} must be a multiple of the row pitch, {}, and hold from {} to {} rows",
            pitch, layout.row_pitch, layout.height, limit / layout.planes);
    layout.plane_rows = rows;
  }
  return layout;
}

void copy_texels(const std::byte* from, const TextureLayout& given, Memory& memory,
                 const TextureLayout& layout) {
  std::byte* const to = memory.core()->address_in(core::host);
  for (std::size_t plane = 0; plane < layout.planes; ++plane) {
    for (std::size_t row = 0; row < layout.height; ++row) {
      std::memcpy(to + (plane * layout.plane_pitch()) + (row * layout.row_pitch),
                  from + (plane * given.plane_pitch()) + (row * given.row_pitch),
                  layout.row_bytes());
    }
  }
}

std::vector<const core::Device*> devices_of(const Context& context) {
  std::vector<const core::Device*> devices(context.devices().size());
  std::ranges::transform(context.devices(), devices.begin(), &_cl_device_id::core);
  return devices;
}

Ref<Memory> view_buffer(const Context& context, cl_mem_flags flags, const ImageType& type,
                        cl_mem handle, const TextureLayout& layout) {
  const Memory* const buffer = find<Memory>(handle);
  require(type.code == CL_MEM_OBJECT_IMAGE1D_BUFFER || type.code == CL_MEM_OBJECT_IMAGE2D,
          CL_INVALID_IMAGE_DESCRIPTOR, "an {} cannot be made from a buffer", type.name);
  require(buffer != nullptr && buffer->image() == nullptr && &buffer->context() == &context,
          CL_INVALID_IMAGE_DESCRIPTOR, "mem_object is not a live buffer of the context");
  const cl_mem_flags all_flags = flags_of_part(flags, buffer->flags());
  require(layout.bytes() <= buffer->size(), CL_INVALID_IMAGE_DESCRIPTOR,
          "the image takes {} bytes, and its buffer has {}", layout.bytes(), buffer->size());
  for (const core::Device* const device : devices_of(context)) {
    const std::size_t step = device->limits().texture_row_alignment;
    require(type.dimensions == 1 || layout.row_pitch / layout.format.bytes() % step == 0,
            CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
            "on {}, the row pitch must be a multiple of {} texels", device->name(), step);
  }
  return Ref<Memory>::make(Ref<Memory>(handle), all_flags, core::Range{0, layout.bytes()});
}

cl_mem create_image(cl_context handle, const cl_mem_properties* list, cl_mem_flags flags,
                    const cl_image_format* format, const cl_image_desc* description,
                    void* host_pointer) {
  Ref<Context> context(handle);
  auto properties = read_memory_properties(list);
  require_consistent(flags);
  const image::TexelFormat texel = texel_format_of(format);
  require(description != nullptr, CL_INVALID_IMAGE_DESCRIPTOR, "image_desc is null");
  const ImageType* const type = ImageType::find(description->image_type);
  require(type != nullptr, CL_INVALID_IMAGE_DESCRIPTOR, "{:#x} is not a type of image",
          description->image_type);
  require(description->num_mip_levels == 0 && description->num_samples == 0,
          CL_INVALID_IMAGE_DESCRIPTOR, "Weft has no mipmaps and no multisampled images");
  const core::Extent extent = extent_of(*description, *type);
  TextureLayout layout = given_layout(texel, extent, *description, *type);

  Ref<Memory> memory;
  if (description->buffer != nullptr || type->code == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    memory = view_buffer(*context, flags, *type, description->buffer, layout);
    require_host_pointer(flags, host_pointer);
  } else {
    require_host_pointer(flags, host_pointer);
    require(host_pointer != nullptr ||
                (description->image_row_pitch == 0 && description->image_slice_pitch == 0),
            CL_INVALID_IMAGE_DESCRIPTOR, "without host_ptr, the pitches must be 0");
    const TextureLayout given = layout;
    if ((flags & CL_MEM_USE_HOST_PTR) == 0) {
      layout = core::lay_out(texel, extent, devices_of(*context));
    }
    require_allowed_size(*context, layout.bytes(), CL_INVALID_IMAGE_SIZE);
    memory = Ref<Memory>::make(context, flags, layout.bytes(), host_pointer, std::move(properties));
    if ((flags & CL_MEM_COPY_HOST_PTR) != 0) {
      copy_texels(static_cast<const std::byte*>(host_pointer), given, *memory, layout);
    }
  }
  if (check::is_on()) {  // It cannot see what kernels write to an image.
    check::mark_written(memory->core()->address_in(core::host), memory->size());
  }
  // Such a texel is read as half of an aligned word.
  require(texel.bytes() != 2 || reinterpret_cast<std::uintptr_t>(memory->host_pointer()) % 2 == 0,
          CL_INVALID_HOST_PTR, "texels of 2 bytes cannot start at an odd address");
  const image::TextureRecord record{.layout = layout};
  memory->become({type, *format, std::make_shared<core::Texture>(memory->core(), record)});
  return tell_of(std::move(memory).hand_over(), "clCreateImage");
}

void answer_query(const Memory& memory, cl_image_info name, const Answer& answer) {
  const ImageType& type = *memory.image()->type;
  const TextureLayout& layout = memory.image()->layout();
  switch (name) {
    case CL_IMAGE_FORMAT:
      return answer.value<cl_image_format>(memory.image()->format);
    case CL_IMAGE_ELEMENT_SIZE:
      return answer.value<size_t>(layout.format.bytes());
    case CL_IMAGE_ROW_PITCH:
      return answer.value<size_t>(layout.row_pitch);
    case CL_IMAGE_SLICE_PITCH:
      return answer.value<size_t>(type.has_planes() ? layout.plane_pitch() : 0);
    case CL_IMAGE_WIDTH:
      return answer.value<size_t>(layout.width);
    case CL_IMAGE_HEIGHT:
      return answer.value<size_t>(type.dimensions > 1 ? layout.height : 0);
    case CL_IMAGE_DEPTH:
      return answer.value<size_t>(type.dimensions == 3 ? layout.planes : 0);
    case CL_IMAGE_ARRAY_SIZE:
      return answer.value<size_t>(type.is_array ? layout.planes : 0);
    case CL_IMAGE_BUFFER:
      return answer.value<cl_mem>(memory.parent().handle());
    case CL_IMAGE_NUM_MIP_LEVELS:
    case CL_IMAGE_NUM_SAMPLES:
      return answer.value<cl_uint>(0);
    default:
      refuse_query(name);
  }
}

}  // namespace

const ImageType* ImageType::find(cl_mem_object_type code) {
  const auto* const found = std::ranges::find(image_types, code, &ImageType::code);
  return found != image_types.end() ? found : nullptr;
}

}  // namespace weft::opencl

using namespace weft::opencl;

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties* properties,
                                   cl_mem_flags flags, const cl_image_format* format,
                                   const cl_image_desc* description, void* host_pointer,
                                   cl_int* code) {
  return boundary(__func__, context, code, [&] {
    return create_image(context, properties, flags, format, description, host_pointer);
  });
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                     const cl_image_desc* description, void* host_pointer, cl_int* code) {
  return boundary(__func__, context, code, [&] {
    return create_image(context, nullptr, flags, format, description, host_pointer);
  });
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                       size_t width, size_t height, size_t row_pitch, void* host_pointer,
                       cl_int* code) {
  const cl_image_desc description{CL_MEM_OBJECT_IMAGE2D, width, height, 1, 1, row_pitch};
  return boundary(__func__, context, code, [&] {
    return create_image(context, nullptr, flags, format, &description, host_pointer);
  });
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                       size_t width, size_t height, size_t depth, size_t row_pitch,
                       size_t slice_pitch, void* host_pointer, cl_int* code) {
  const cl_image_desc description{
      CL_MEM_OBJECT_IMAGE3D, width, height, depth, 1, row_pitch, slice_pitch};
  return boundary(__func__, context, code, [&] {
    require(depth > 1, CL_INVALID_IMAGE_SIZE, "this call wants a depth above 1");
    return create_image(context, nullptr, flags, format, &description, host_pointer);
  });
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                                  cl_uint room, cl_image_format* formats, cl_uint* count) {
  return boundary(__func__, context, [&] {
    unwrap<Context>(context);
    require_consistent(flags & ~cl_mem_flags{CL_MEM_KERNEL_READ_AND_WRITE});
    require(ImageType::find(type) != nullptr, CL_INVALID_VALUE, "{:#x} is not a type of image",
            type);
    require(room != 0 || formats == nullptr, CL_INVALID_VALUE, "num_entries is 0");
    answer_list<cl_image_format>(supported_formats(), room, formats, count);
  });
}

cl_int clGetImageInfo(cl_mem handle, cl_image_info name, size_t capacity, void* value,
                      size_t* size) {
  return boundary(__func__, handle, [&] {
    answer_query(image_in(unwrap<Memory>(handle).context(), handle), name, {capacity, value, size});
  });
}
