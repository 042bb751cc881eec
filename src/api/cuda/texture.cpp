// Texture objects and surface objects. Each is the address of a record in its device's memory.

#include <map>
#include <mutex>

#include "api/cuda/architecture.hpp"
#include "api/cuda/array.hpp"

namespace weft::cuda {
namespace {

using image::Addressing;
using image::Sampler;
using image::TextureRecord;

enum class Use : std::uint8_t { texture, surface };

struct Object {
  Use use;
  Context* context;
  cudaResourceDesc resource;
  cudaTextureDesc sampler;
  cudaResourceViewDesc view;
  std::shared_ptr<std::byte> record;
};

struct Objects {
  std::mutex mutex;
  std::map<unsigned long long, Object> all;

  static Objects& instance() {
    static auto* const objects = new Objects;
    return *objects;
  }

  /// Needs the lock.
  auto find(unsigned long long handle, Use use) {
    const auto found = all.find(handle);
    require(found != all.end() && found->second.use == use, cudaErrorInvalidValue,
            "{:#x} is not a live {} object", handle, use == Use::texture ? "texture" : "surface");
    return found;
  }
};

TextureRecord record_of_rows(const void* start, image::TexelFormat format, std::size_t width,
                             std::size_t height, std::size_t pitch) {
  const auto address = reinterpret_cast<std::uintptr_t>(start);
  require(address % format.bytes() == 0 && pitch % format.bytes() == 0, cudaErrorInvalidValue,
          "the address {} and the pitch {} must be multiples of a texel's {} bytes", start, pitch,
          format.bytes());
  const std::shared_ptr<core::Block> block = find_block(start);
  const std::size_t span = ((height - 1) * pitch) + (width * format.bytes());
  require(block && span <= block->bytes_from(start), cudaErrorInvalidValue,
          "the {} bytes at {} are not all in one allocation", span, start);
  const auto rows = static_cast<std::uint32_t>(height);
  return {address, {format, static_cast<std::uint32_t>(width), rows, 1, rows, pitch}};
}

TextureRecord record_of(const cudaResourceDesc& resource) {
  const image::TexelFormat format = texel_format(format_of(resource));
  if (resource.resType == cudaResourceTypeArray) {
    const Array& array = array_of(resource.res.array.array);
    return {reinterpret_cast<std::uintptr_t>(array.block->start), array.layout};
  }
  if (resource.resType == cudaResourceTypeLinear) {
    // Programs overstate the size, which NVIDIA's runtime does not check.
    const auto& [start, channels, bytes] = resource.res.linear;
    const std::shared_ptr<core::Block> block = find_block(start);
    const std::size_t width =
        std::min(bytes, block ? block->bytes_from(start) : bytes) / format.bytes();
    require(width != 0 && width <= texture_limits::linear_texels, cudaErrorInvalidValue,
            "a linear texture has from 1 to {} texels, not {}", texture_limits::linear_texels,
            width);
    return record_of_rows(start, format, width, 1, width * format.bytes());
  }
  const auto& [start, channels, width, height, pitch] = resource.res.pitch2D;
  require(
      width != 0 && width <= texture_limits::row && height != 0 && height <= texture_limits::rows,
      cudaErrorInvalidValue, "a pitched texture has from 1 to {} x {} texels, not {} x {}",
      texture_limits::row, texture_limits::rows, width, height);
  require(pitch >= width * format.bytes() && pitch <= largest_pitch, cudaErrorInvalidValue,
          "a pitch of {} bytes does not suit rows of {}", pitch, width * format.bytes());
  return record_of_rows(start, format, width, height, pitch);
}

unsigned array_flags(const cudaResourceDesc& resource) {
  return resource.resType == cudaResourceTypeArray ? array_of(resource.res.array.array).flags : 0;
}

/// These come in threes, of 1, 2 and 4 channels.
image::TexelFormat format_named(cudaResourceViewFormat name) {
  using enum image::ChannelKind;
  require(name <= cudaResViewFormatFloat4, cudaErrorNotSupported,
          "a view's format must be of integers, halves or floats, not {:#x}", unsigned{name});
  const unsigned type = (name - 1) / 3;
  return {static_cast<image::ChannelOrder>((name - 1) % 3),
          type >= 6       ? real
          : type % 2 == 0 ? unsigned_integer
                          : signed_integer,
          std::array<std::uint8_t, 8>{1, 1, 2, 2, 4, 4, 2, 4}.at(type)};
}

void apply_view(TextureRecord& record, const cudaResourceDesc& resource,
                const cudaResourceViewDesc& view) {
  require(resource.resType == cudaResourceTypeArray, cudaErrorInvalidValue,
          "only an array can have a view");
  image::TextureLayout& layout = record.layout;
  if (view.format != cudaResViewFormatNone) {
    const image::TexelFormat format = format_named(view.format);
    require(format.bytes() == layout.format.bytes(), cudaErrorInvalidValue,
            "the view has texels of {} bytes, but the array's have {}", format.bytes(),
            layout.format.bytes());
    layout.format = format;
  }
  const unsigned flags = array_flags(resource);
  if ((flags & cudaArrayLayered) != 0) {
    const unsigned faces = (flags & cudaArrayCubemap) != 0 ? 6 : 1;
    require(view.firstLayer <= view.lastLayer && view.lastLayer < layout.planes / faces,
            cudaErrorInvalidValue, "an array of {} layers lacks those from {} to {}",
            layout.planes / faces, view.firstLayer, view.lastLayer);
    record.texels += layout.plane_pitch() * faces * view.firstLayer;
    layout.planes = faces * (view.lastLayer - view.firstLayer + 1);
  }
}

Sampler sampler_of(const cudaTextureDesc& given, bool is_cubemap) {
  const bool is_normalised = given.normalizedCoords != 0 || is_cubemap;
  Sampler sampler{Sampler::coarse};
  sampler.bits |= is_normalised ? Sampler::normalised : 0U;
  sampler.bits |= given.filterMode == cudaFilterModeLinear ? Sampler::linear : 0U;
  for (int axis = 0; axis < 3 && !is_cubemap; ++axis) {
    require_enumerator(given.addressMode[axis], cudaAddressModeBorder, "mode of addressing");
    const Addressing addressing =
        std::array{Addressing::repeat, Addressing::edge, Addressing::mirror,
                   Addressing::border}[given.addressMode[axis]];
    // As on a GPU, the others clamp if they cannot apply.
    if (is_normalised || addressing == Addressing::border) {
      sampler.bits |= Sampler::along(axis, addressing);
    }
  }
  return sampler;
}

void add_sampler(TextureRecord& record, const cudaResourceDesc& resource,
                 const cudaTextureDesc& given) {
  image::TexelFormat& format = record.layout.format;
  const bool is_cubemap = (array_flags(resource) & cudaArrayCubemap) != 0;
  require(
      (given.sRGB == 0 || format.largest() != 255) && (given.seamlessCubemap == 0 || !is_cubemap),
      cudaErrorNotSupported, "sRGB textures and seamless cubemaps are not supported");
  require_enumerator(given.filterMode, cudaFilterModeLinear, "filter mode");
  require_enumerator(given.readMode, cudaReadModeNormalizedFloat, "read mode");
  if (given.readMode == cudaReadModeNormalizedFloat && format.is_integer()) {
    require(format.channel_bytes < 4, cudaErrorInvalidNormSetting,
            "only integers of 8 or 16 bits can be read as normalised floats");
    format.kind = format.is_signed() ? image::ChannelKind::snorm : image::ChannelKind::unorm;
  }
  record.has_sampler = true;
  if (resource.resType == cudaResourceTypeLinear) {
    record.sampler = {Sampler::along(0, Addressing::border)};
    return;
  }
  require(given.filterMode == cudaFilterModePoint || !format.is_integer(),
          cudaErrorInvalidFilterSetting, "only a texture that is read as floats can be filtered");
  record.sampler = sampler_of(given, is_cubemap);
  record.border = std::to_array(given.borderColor);
}

unsigned long long make_object(Use use, const cudaResourceDesc& resource,
                               const cudaTextureDesc& sampler, const cudaResourceViewDesc* view) {
  Context& context = current_context();
  TextureRecord record = record_of(resource);
  if (view != nullptr) {
    apply_view(record, resource, *view);
  }
  if (use == Use::texture) {
    add_sampler(record, resource, sampler);
  } else {
    record.has_sampler = true;  // The blank one, for which a GPU makes no units.
  }
  Object object{use,
                &context,
                resource,
                sampler,
                view != nullptr ? *view : cudaResourceViewDesc{},
                context.device().make_texture(record)};
  const auto handle = reinterpret_cast<std::uintptr_t>(object.record.get());
  Objects& objects = Objects::instance();
  const std::scoped_lock hold(objects.mutex);
  objects.all.emplace(handle, std::move(object));
  return handle;
}

Object object_of(unsigned long long handle, Use use) {
  Objects& objects = Objects::instance();
  const std::scoped_lock hold(objects.mutex);
  return objects.find(handle, use)->second;
}

void destroy(unsigned long long handle, Use use) {
  current_context();
  if (handle == 0) {
    return;
  }
  Objects& objects = Objects::instance();
  std::unique_lock hold(objects.mutex);
  const Object object = objects.all.extract(objects.find(handle, use)).mapped();
  hold.unlock();
  // Programs destroy one straight after the launch that uses it.
  runtime::keep_until_done(object.context->pending_work(), object.record);
}

}  // namespace

void forget_textures(const Context& context) {
  Objects& objects = Objects::instance();
  const std::scoped_lock hold(objects.mutex);
  std::erase_if(objects.all, [&](const auto& entry) { return entry.second.context == &context; });
}

}  // namespace weft::cuda

using namespace weft::cuda;

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampler,
                                    const cudaResourceViewDesc* view) {
  return boundary(__func__, [&] {
    cudaTextureObject_t& made = out(texture, "the place for the texture");
    made = make_object(Use::texture, out(resource, "the resource"),
                       out(sampler, "the texture's description"), view);
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface,
                                    const cudaResourceDesc* resource) {
  return boundary(__func__, [&] {
    cudaSurfaceObject_t& made = out(surface, "the place for the surface");
    require(out(resource, "the resource").resType == cudaResourceTypeArray, cudaErrorInvalidValue,
            "only an array can be a surface");
    made = make_object(Use::surface, *resource, {}, nullptr);
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return boundary(__func__, [&] { destroy(texture, Use::texture); });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return boundary(__func__, [&] { destroy(surface, Use::surface); });
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaTextureObject_t texture) {
  return boundary(__func__, [&] {
    out(resource, "the description") = object_of(texture, Use::texture).resource;
  });
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaSurfaceObject_t surface) {
  return boundary(__func__, [&] {
    out(resource, "the description") = object_of(surface, Use::surface).resource;
  });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* sampler, cudaTextureObject_t texture) {
  return boundary(__func__, [&] {
    out(sampler, "the description") = object_of(texture, Use::texture).sampler;
  });
}

cudaError_t cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc* view,
                                                 cudaTextureObject_t texture) {
  return boundary(__func__,
                  [&] { out(view, "the description") = object_of(texture, Use::texture).view; });
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t* texels,
                                                 const cudaChannelFormatDesc* format, int device) {
  return boundary(__func__, [&] {
    context_of(device);
    texel_format(out(format, "the format"));
    out(texels, "the place for the width") = texture_limits::linear_texels;
  });
}
