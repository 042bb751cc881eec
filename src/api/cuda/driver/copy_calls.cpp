// The entry points for copies and fills.

#include "api/cuda/array.hpp"
#include "api/cuda/driver/copies.hpp"
#include "api/cuda/driver/driver_context.hpp"
#include "api/cuda/driver/entry.hpp"
#include "api/cuda/handle.hpp"
#include "api/cuda/transfer.hpp"

namespace weft::cuda::driver {
namespace {

const void* start_of(CUmemorytype type, const void* host, CUdeviceptr device) {
  require(type >= CU_MEMORYTYPE_HOST && type <= CU_MEMORYTYPE_UNIFIED, cudaErrorInvalidValue,
          "{} is not a type of memory", static_cast<int>(type));
  return type == CU_MEMORYTYPE_HOST ? host : pointer_of(device);
}

/// The direction says which ends have to be memory that a device can reach.
cudaMemcpyKind direction_of(CUmemorytype from, CUmemorytype to) {
  if (from == CU_MEMORYTYPE_DEVICE) {
    return to == CU_MEMORYTYPE_DEVICE ? cudaMemcpyDeviceToDevice : cudaMemcpyDeviceToHost;
  }
  return to == CU_MEMORYTYPE_DEVICE ? cudaMemcpyHostToDevice : cudaMemcpyDefault;
}

template <class Box>
cudaMemcpy3DParms to_runtime(const Box& box) {
  cudaMemcpy3DParms copy{
      .srcPos = {box.srcXInBytes, box.srcY, 0},
      .srcPtr = {const_cast<void*>(start_of(box.srcMemoryType, box.srcHost, box.srcDevice)),
                 box.srcPitch, box.WidthInBytes, box.Height},
      .dstPos = {box.dstXInBytes, box.dstY, 0},
      .dstPtr = {const_cast<void*>(start_of(box.dstMemoryType, box.dstHost, box.dstDevice)),
                 box.dstPitch, box.WidthInBytes, box.Height},
      .extent = {box.WidthInBytes, box.Height, 1},
      .kind = direction_of(box.srcMemoryType, box.dstMemoryType)};
  if constexpr (requires { box.Depth; }) {
    require(box.srcLOD == 0 && box.dstLOD == 0, cudaErrorInvalidValue,
            "a level of detail is not 0");
    copy.srcPos.z = box.srcZ;
    copy.dstPos.z = box.dstZ;
    copy.srcPtr.ysize = box.srcHeight != 0 ? box.srcHeight : box.Height;
    copy.dstPtr.ysize = box.dstHeight != 0 ? box.dstHeight : box.Height;
    copy.extent.depth = box.Depth;
  }
  // A pitch or a height of 0 stands for that of the copy itself.
  for (cudaPitchedPtr* const end : {&copy.srcPtr, &copy.dstPtr}) {
    end->pitch = end->pitch != 0 ? end->pitch : box.WidthInBytes;
  }
  if (box.srcMemoryType == CU_MEMORYTYPE_ARRAY) {
    copy.srcPtr = array_of(as<cudaArray_t>(box.srcArray)).rows_for(copy.srcPos, copy.extent);
  }
  if (box.dstMemoryType == CU_MEMORYTYPE_ARRAY) {
    copy.dstPtr = array_of(as<cudaArray_t>(box.dstArray)).rows_for(copy.dstPos, copy.extent);
  }
  return copy;
}

template <class Box>
cudaError_t copy_box(const Box* box) {
  const cudaMemcpy3DParms copy = to_runtime(out(box, "the copy"));
  return cudaMemcpy3D(&copy);
}

template <class Box>
cudaError_t copy_box_async(const Box* box, cudaStream_t stream) {
  const cudaMemcpy3DParms copy = to_runtime(out(box, "the copy"));
  return cudaMemcpy3DAsync(&copy, stream);
}

template <cudaMemcpyKind Kind>
cudaError_t copy(void* to, const void* from, std::size_t bytes) {
  return cudaMemcpy(to, from, bytes, Kind);
}

template <cudaMemcpyKind Kind>
cudaError_t copy_async(void* to, const void* from, std::size_t bytes, cudaStream_t stream) {
  return cudaMemcpyAsync(to, from, bytes, Kind, stream);
}

int device_of(CUcontext context) {
  return DriverContext::given_or_current(context).device().ordinal();
}

cudaError_t copy_peer(void* to, CUcontext to_context, const void* from, CUcontext from_context,
                      std::size_t bytes) {
  return cudaMemcpyPeer(to, device_of(to_context), from, device_of(from_context), bytes);
}

cudaError_t copy_peer_async(void* to, CUcontext to_context, const void* from,
                            CUcontext from_context, std::size_t bytes, cudaStream_t stream) {
  return cudaMemcpyPeerAsync(to, device_of(to_context), from, device_of(from_context), bytes,
                             stream);
}

template <class Element>
Transfer rows_of(void* to, std::size_t pitch, Element value, std::size_t width,
                 std::size_t height) {
  return make_fill({to, pitch, width, height}, value, sizeof value, {width, height, 1});
}

template <class Element>
cudaError_t fill_rows(void* to, std::size_t pitch, Element value, std::size_t width,
                      std::size_t height) {
  Stream& stream = stream_of(nullptr);
  transfer_now(stream, rows_of(to, pitch, value, width, height));
  return cudaSuccess;
}

template <class Element>
cudaError_t fill_rows_async(void* to, std::size_t pitch, Element value, std::size_t width,
                            std::size_t height, cudaStream_t handle) {
  Stream& stream = stream_of(handle);
  transfer_async(stream, rows_of(to, pitch, value, width, height));
  return cudaSuccess;
}

template <class Element>
cudaError_t fill(void* to, Element value, std::size_t count) {
  return fill_rows(to, count * sizeof value, value, count, 1);
}

template <class Element>
cudaError_t fill_async(void* to, Element value, std::size_t count, cudaStream_t stream) {
  return fill_rows_async(to, count * sizeof value, value, count, 1, stream);
}

}  // namespace

cudaMemcpy3DParms runtime_copy(const CUDA_MEMCPY3D* copy) {
  return to_runtime(out(copy, "the copy"));
}

CUDA_MEMCPY3D driver_copy(const cudaMemcpy3DParms& given) {
  const cudaMemcpy3DParms copy = without_arrays(given);
  const auto type_of = [&](cudaMemcpyKind on_device) {
    if (copy.kind == cudaMemcpyDefault) {
      return CU_MEMORYTYPE_UNIFIED;
    }
    return copy.kind == on_device || copy.kind == cudaMemcpyDeviceToDevice ? CU_MEMORYTYPE_DEVICE
                                                                           : CU_MEMORYTYPE_HOST;
  };
  return {.srcXInBytes = copy.srcPos.x,
          .srcY = copy.srcPos.y,
          .srcZ = copy.srcPos.z,
          .srcMemoryType = type_of(cudaMemcpyDeviceToHost),
          .srcHost = copy.srcPtr.ptr,
          .srcDevice = address_of(copy.srcPtr.ptr),
          .srcPitch = copy.srcPtr.pitch,
          .srcHeight = copy.srcPtr.ysize,
          .dstXInBytes = copy.dstPos.x,
          .dstY = copy.dstPos.y,
          .dstZ = copy.dstPos.z,
          .dstMemoryType = type_of(cudaMemcpyHostToDevice),
          .dstHost = copy.dstPtr.ptr,
          .dstDevice = address_of(copy.dstPtr.ptr),
          .dstPitch = copy.dstPtr.pitch,
          .dstHeight = copy.dstPtr.ysize,
          .WidthInBytes = copy.extent.width,
          .Height = copy.extent.height,
          .Depth = copy.extent.depth};
}

}  // namespace weft::cuda::driver

using namespace weft::cuda;
using namespace weft::cuda::driver;

WEFT_FORWARD(cuMemcpy, 3, context, copy<cudaMemcpyDefault>)
WEFT_FORWARD(cuMemcpyAsync, 4, context, copy_async<cudaMemcpyDefault>)
WEFT_FORWARD(cuMemcpyHtoD_v2, 3, context, copy<cudaMemcpyHostToDevice>)
WEFT_FORWARD(cuMemcpyHtoDAsync_v2, 4, context, copy_async<cudaMemcpyHostToDevice>)
WEFT_FORWARD(cuMemcpyDtoH_v2, 3, context, copy<cudaMemcpyDeviceToHost>)
WEFT_FORWARD(cuMemcpyDtoHAsync_v2, 4, context, copy_async<cudaMemcpyDeviceToHost>)
WEFT_FORWARD(cuMemcpyDtoD_v2, 3, context, copy<cudaMemcpyDeviceToDevice>)
WEFT_FORWARD(cuMemcpyDtoDAsync_v2, 4, context, copy_async<cudaMemcpyDeviceToDevice>)
WEFT_FORWARD(cuMemcpyPeer, 5, context, copy_peer)
WEFT_FORWARD(cuMemcpyPeerAsync, 6, context, copy_peer_async)
WEFT_FORWARD(cuMemcpy2DUnaligned_v2, 1, context, copy_box<CUDA_MEMCPY2D>)
WEFT_FORWARD(cuMemcpy2D_v2, 1, context, copy_box<CUDA_MEMCPY2D>)
WEFT_FORWARD(cuMemcpy2DAsync_v2, 2, context, copy_box_async<CUDA_MEMCPY2D>)
WEFT_FORWARD(cuMemcpy3D_v2, 1, context, copy_box<CUDA_MEMCPY3D>)
WEFT_FORWARD(cuMemcpy3DAsync_v2, 2, context, copy_box_async<CUDA_MEMCPY3D>)
WEFT_FORWARD(cuMemcpy3DPeer, 1, context, copy_box<CUDA_MEMCPY3D_PEER>)
WEFT_FORWARD(cuMemcpy3DPeerAsync, 2, context, copy_box_async<CUDA_MEMCPY3D_PEER>)

WEFT_FORWARD(cuMemsetD8_v2, 3, context, fill<std::uint8_t>)
WEFT_FORWARD(cuMemsetD8Async, 4, context, fill_async<std::uint8_t>)
WEFT_FORWARD(cuMemsetD16_v2, 3, context, fill<std::uint16_t>)
WEFT_FORWARD(cuMemsetD16Async, 4, context, fill_async<std::uint16_t>)
WEFT_FORWARD(cuMemsetD32_v2, 3, context, fill<std::uint32_t>)
WEFT_FORWARD(cuMemsetD32Async, 4, context, fill_async<std::uint32_t>)
WEFT_FORWARD(cuMemsetD2D8_v2, 5, context, fill_rows<std::uint8_t>)
WEFT_FORWARD(cuMemsetD2D8Async, 6, context, fill_rows_async<std::uint8_t>)
WEFT_FORWARD(cuMemsetD2D16_v2, 5, context, fill_rows<std::uint16_t>)
WEFT_FORWARD(cuMemsetD2D16Async, 6, context, fill_rows_async<std::uint16_t>)
WEFT_FORWARD(cuMemsetD2D32_v2, 5, context, fill_rows<std::uint32_t>)
WEFT_FORWARD(cuMemsetD2D32Async, 6, context, fill_rows_async<std::uint32_t>)
