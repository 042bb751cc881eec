// The entry points for arrays, textures and surfaces.

#include <algorithm>

#include "api/cuda/array.hpp"
#include "api/cuda/driver/entry.hpp"

namespace weft::cuda::driver {
namespace {

struct Format {
  CUarray_format name;
  int bits;
  cudaChannelFormatKind kind;
};

constexpr auto formats = std::to_array<Format>({
    {CU_AD_FORMAT_UNSIGNED_INT8, 8, cudaChannelFormatKindUnsigned},
    {CU_AD_FORMAT_UNSIGNED_INT16, 16, cudaChannelFormatKindUnsigned},
    {CU_AD_FORMAT_UNSIGNED_INT32, 32, cudaChannelFormatKindUnsigned},
    {CU_AD_FORMAT_SIGNED_INT8, 8, cudaChannelFormatKindSigned},
    {CU_AD_FORMAT_SIGNED_INT16, 16, cudaChannelFormatKindSigned},
    {CU_AD_FORMAT_SIGNED_INT32, 32, cudaChannelFormatKindSigned},
    {CU_AD_FORMAT_HALF, 16, cudaChannelFormatKindFloat},
    {CU_AD_FORMAT_FLOAT, 32, cudaChannelFormatKindFloat},
});

cudaChannelFormatDesc runtime_format(CUarray_format name, unsigned channels) {
  const auto* const format = std::ranges::find(formats, name, &Format::name);
  require(format != formats.end(), cudaErrorInvalidValue,
          "{:#x} is not a format of integers, halves or floats", static_cast<unsigned>(name));
  require(channels == 1 || channels == 2 || channels == 4, cudaErrorInvalidValue,
          "a texel has 1, 2 or 4 channels, not {}", channels);
  const auto bits = [&](unsigned channel) { return channel < channels ? format->bits : 0; };
  return {bits(0), bits(1), bits(2), bits(3), format->kind};
}

CUarray_format name_of(const cudaChannelFormatDesc& format) {
  return std::ranges::find_if(
             formats,
             [&](const Format& each) { return each.bits == format.x && each.kind == format.f; })
      ->name;
}

unsigned channels_of(const cudaChannelFormatDesc& format) {
  return texel_format(format).channels();
}

cudaError_t create_array(cudaArray_t* array, const CUDA_ARRAY3D_DESCRIPTOR* description) {
  const auto [width, height, depth, name, channels, flags] = out(description, "the description");
  const cudaChannelFormatDesc format = runtime_format(name, channels);
  return cudaMalloc3DArray(array, &format, {width, height, depth}, flags);
}

cudaError_t create_flat_array(cudaArray_t* array, const CUDA_ARRAY_DESCRIPTOR* description) {
  const auto [width, height, name, channels] = out(description, "the description");
  const cudaChannelFormatDesc format = runtime_format(name, channels);
  return cudaMallocArray(array, &format, width, height);
}

cudaError_t describe_array(CUDA_ARRAY3D_DESCRIPTOR* description, cudaArray_t handle) {
  const Array& array = array_of(handle);
  const auto [width, height, depth] = array.extent;
  out(description, "the description") = {
      width, height, depth, name_of(array.format), channels_of(array.format), array.flags};
  return cudaSuccess;
}

cudaError_t describe_flat_array(CUDA_ARRAY_DESCRIPTOR* description, cudaArray_t handle) {
  const Array& array = array_of(handle);
  require(array.extent.depth == 0, cudaErrorInvalidValue, "the array has slices or layers");
  out(description, "the description") = {array.extent.width, array.extent.height,
                                         name_of(array.format), channels_of(array.format)};
  return cudaSuccess;
}

template <cudaMemcpyKind Kind>
cudaError_t copy_in(cudaArray_t to, std::size_t offset, const void* from, std::size_t bytes) {
  return cudaMemcpyToArray(to, offset, 0, from, bytes, Kind);
}

template <cudaMemcpyKind Kind>
cudaError_t copy_out(void* to, cudaArray_t from, std::size_t offset, std::size_t bytes) {
  return cudaMemcpyFromArray(to, from, offset, 0, bytes, Kind);
}

cudaError_t copy_in_async(cudaArray_t to, std::size_t offset, const void* from, std::size_t bytes,
                          cudaStream_t stream) {
  return cudaMemcpyToArrayAsync(to, offset, 0, from, bytes, cudaMemcpyHostToDevice, stream);
}

cudaError_t copy_out_async(void* to, cudaArray_t from, std::size_t offset, std::size_t bytes,
                           cudaStream_t stream) {
  return cudaMemcpyFromArrayAsync(to, from, offset, 0, bytes, cudaMemcpyDeviceToHost, stream);
}

cudaError_t copy_between(cudaArray_t to, std::size_t to_offset, cudaArray_t from,
                         std::size_t from_offset, std::size_t bytes) {
  return cudaMemcpyArrayToArray(to, to_offset, 0, from, from_offset, 0, bytes);
}

cudaResourceDesc runtime_resource(const CUDA_RESOURCE_DESC* description) {
  const auto& [type, given, flags] = out(description, "the resource");
  require_flags(flags, 0);
  cudaResourceDesc resource{static_cast<cudaResourceType>(type)};
  if (type == CU_RESOURCE_TYPE_ARRAY) {
    resource.res.array = {as<cudaArray_t>(given.array.hArray)};
  } else if (type == CU_RESOURCE_TYPE_LINEAR) {
    const auto& [start, name, channels, bytes] = given.linear;
    resource.res.linear = {pointer_of(start), runtime_format(name, channels), bytes};
  } else if (type == CU_RESOURCE_TYPE_PITCH2D) {
    const auto& [start, name, channels, width, height, pitch] = given.pitch2D;
    resource.res.pitch2D = {pointer_of(start), runtime_format(name, channels), width, height,
                            pitch};
  }
  return resource;
}

template <auto describe>
cudaError_t describe_resource(CUDA_RESOURCE_DESC* description, unsigned long long object) {
  cudaResourceDesc resource{};
  pass(describe(&resource, object));
  auto& answer =
      out(description, "the description") = {static_cast<CUresourcetype>(resource.resType)};
  if (resource.resType == cudaResourceTypeArray) {
    answer.res.array = {as<CUarray>(resource.res.array.array)};
  } else if (resource.resType == cudaResourceTypeLinear) {
    const auto& [start, format, bytes] = resource.res.linear;
    answer.res.linear = {address_of(start), name_of(format), channels_of(format), bytes};
  } else {
    const auto& [start, format, width, height, pitch] = resource.res.pitch2D;
    answer.res.pitch2D = {
        address_of(start), name_of(format), channels_of(format), width, height, pitch};
  }
  return cudaSuccess;
}

// The driver's view is the runtime's, and then padding.
static_assert(offsetof(CUDA_RESOURCE_VIEW_DESC, reserved) == sizeof(cudaResourceViewDesc));

cudaError_t create_texture(cudaTextureObject_t* texture, const CUDA_RESOURCE_DESC* description,
                           const CUDA_TEXTURE_DESC* state, const CUDA_RESOURCE_VIEW_DESC* view) {
  const cudaResourceDesc resource = runtime_resource(description);
  const CUDA_TEXTURE_DESC& given = out(state, "the texture's description");
  const auto has = [&](unsigned flag) { return (given.flags & flag) != 0 ? 1 : 0; };
  // Only narrow integers can be normalised, and here that is the default.
  const bool is_as_stored = has(CU_TRSF_READ_AS_INTEGER) != 0 || format_of(resource).x == 32;
  cudaTextureDesc sampler{
      .filterMode = as<cudaTextureFilterMode>(given.filterMode),
      .readMode = is_as_stored ? cudaReadModeElementType : cudaReadModeNormalizedFloat,
      .sRGB = has(CU_TRSF_SRGB),
      .normalizedCoords = has(CU_TRSF_NORMALIZED_COORDINATES),
      .maxAnisotropy = given.maxAnisotropy,
      .mipmapFilterMode = as<cudaTextureFilterMode>(given.mipmapFilterMode),
      .mipmapLevelBias = given.mipmapLevelBias,
      .minMipmapLevelClamp = given.minMipmapLevelClamp,
      .maxMipmapLevelClamp = given.maxMipmapLevelClamp,
      .seamlessCubemap = has(CU_TRSF_SEAMLESS_CUBEMAP)};
  std::ranges::transform(given.addressMode, sampler.addressMode,
                         as<cudaTextureAddressMode, CUaddress_mode>);
  std::ranges::copy(given.borderColor, sampler.borderColor);
  return cudaCreateTextureObject(texture, &resource, &sampler,
                                 reinterpret_cast<const cudaResourceViewDesc*>(view));
}

cudaError_t describe_view(CUDA_RESOURCE_VIEW_DESC* view, cudaTextureObject_t texture) {
  out(view, "the description") = {};
  return cudaGetTextureObjectResourceViewDesc(reinterpret_cast<cudaResourceViewDesc*>(view),
                                              texture);
}

cudaError_t describe_sampler(CUDA_TEXTURE_DESC* state, cudaTextureObject_t texture) {
  cudaTextureDesc sampler{};
  pass(cudaGetTextureObjectTextureDesc(&sampler, texture));
  auto& answer = out(state, "the description") = {
      .filterMode = as<CUfilter_mode>(sampler.filterMode),
      .maxAnisotropy = sampler.maxAnisotropy,
      .mipmapFilterMode = as<CUfilter_mode>(sampler.mipmapFilterMode),
      .mipmapLevelBias = sampler.mipmapLevelBias,
      .minMipmapLevelClamp = sampler.minMipmapLevelClamp,
      .maxMipmapLevelClamp = sampler.maxMipmapLevelClamp};
  answer.flags |= sampler.readMode == cudaReadModeElementType ? CU_TRSF_READ_AS_INTEGER : 0;
  answer.flags |= sampler.normalizedCoords != 0 ? CU_TRSF_NORMALIZED_COORDINATES : 0;
  std::ranges::transform(sampler.addressMode, answer.addressMode,
                         as<CUaddress_mode, cudaTextureAddressMode>);
  std::ranges::copy(sampler.borderColor, answer.borderColor);
  return cudaSuccess;
}

cudaError_t create_surface(cudaSurfaceObject_t* surface, const CUDA_RESOURCE_DESC* description) {
  const cudaResourceDesc resource = runtime_resource(description);
  return cudaCreateSurfaceObject(surface, &resource);
}

cudaError_t widest_texture(std::size_t* texels, CUarray_format name, unsigned channels,
                           int device) {
  const cudaChannelFormatDesc format = runtime_format(name, channels);
  return cudaDeviceGetTexture1DLinearMaxWidth(texels, &format, device);
}

}  // namespace
}  // namespace weft::cuda::driver

using namespace weft::cuda;
using namespace weft::cuda::driver;

WEFT_FORWARD(cuArrayCreate_v2, 2, context, create_flat_array)
WEFT_FORWARD(cuArray3DCreate_v2, 2, context, create_array)
WEFT_FORWARD(cuArrayGetDescriptor_v2, 2, context, describe_flat_array)
WEFT_FORWARD(cuArray3DGetDescriptor_v2, 2, context, describe_array)
WEFT_FORWARD(cuArrayDestroy, 1, context, cudaFreeArray)
WEFT_FORWARD(cuMemcpyHtoA_v2, 4, context, copy_in<cudaMemcpyHostToDevice>)
WEFT_FORWARD(cuMemcpyDtoA_v2, 4, context, copy_in<cudaMemcpyDeviceToDevice>)
WEFT_FORWARD(cuMemcpyAtoH_v2, 4, context, copy_out<cudaMemcpyDeviceToHost>)
WEFT_FORWARD(cuMemcpyAtoD_v2, 4, context, copy_out<cudaMemcpyDeviceToDevice>)
WEFT_FORWARD(cuMemcpyAtoA_v2, 5, context, copy_between)
WEFT_FORWARD(cuMemcpyHtoAAsync_v2, 5, context, copy_in_async)
WEFT_FORWARD(cuMemcpyAtoHAsync_v2, 5, context, copy_out_async)
WEFT_FORWARD(cuTexObjectCreate, 4, context, create_texture)
WEFT_FORWARD(cuTexObjectDestroy, 1, context, cudaDestroyTextureObject)
WEFT_FORWARD(cuTexObjectGetResourceDesc, 2, context,
             describe_resource<cudaGetTextureObjectResourceDesc>)
WEFT_FORWARD(cuTexObjectGetTextureDesc, 2, context, describe_sampler)
WEFT_FORWARD(cuTexObjectGetResourceViewDesc, 2, context, describe_view)
WEFT_FORWARD(cuSurfObjectCreate, 2, context, create_surface)
WEFT_FORWARD(cuSurfObjectDestroy, 1, context, cudaDestroySurfaceObject)
WEFT_FORWARD(cuSurfObjectGetResourceDesc, 2, context,
             describe_resource<cudaGetSurfaceObjectResourceDesc>)
WEFT_FORWARD(cuDeviceGetTexture1DLinearMaxWidth, 4, init, widest_texture)
