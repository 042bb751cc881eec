// What Weft lacks. cuda.h declares none of it, and cuGetProcAddress finds none. But a program that
// was linked with NVIDIA's library, such as PyCUDA, does not even start unless the symbols are
// there.

#include "api/cuda/driver/entry.hpp"

namespace {

CUresult lack(const char* entry, const char* reason) {
  using namespace weft::cuda;
  return driver::enter(entry, driver::Needs::nothing,
                       [&] { refuse(cudaErrorNotSupported, "{}", reason); });
}

constexpr const char* arrays = "mipmapped, planar and sparse arrays are not supported";
constexpr const char* textures =
    "references to textures and surfaces, and views, are not supported. Use objects";
constexpr const char* graphics = "graphics and external interop are not supported";
constexpr const char* stream_memory = "waiting for and writing values in a stream is not supported";
constexpr const char* hardware =
    "clusters, tensor maps, multicast and green contexts are not supported";
constexpr const char* private_tables =
    "NVIDIA's own runtime and libraries cannot run on Weft. Rebuild the program with weftcc";
constexpr const char* short_pointers =
    "32-bit device pointers are not supported. Call the _v2 form";
constexpr const char* others = "this function is not supported";

}  // namespace

// The caller clears its arguments away, so they need not be declared.
#define WEFT_LACK(reason, name) \
  WEFT_CUDA_EXPORT CUresult name() { return lack(#name, reason); }

// NOLINTBEGIN(readability-identifier-naming)
WEFT_LACK(arrays, cuArrayGetMemoryRequirements)
WEFT_LACK(arrays, cuArrayGetPlane)
WEFT_LACK(arrays, cuArrayGetSparseProperties)
WEFT_LACK(arrays, cuMemMapArrayAsync)
WEFT_LACK(arrays, cuMipmappedArrayCreate)
WEFT_LACK(arrays, cuMipmappedArrayDestroy)
WEFT_LACK(arrays, cuMipmappedArrayGetLevel)
WEFT_LACK(arrays, cuMipmappedArrayGetMemoryRequirements)
WEFT_LACK(arrays, cuMipmappedArrayGetSparseProperties)

WEFT_LACK(textures, cuModuleGetSurfRef)
WEFT_LACK(textures, cuModuleGetTexRef)
WEFT_LACK(textures, cuParamSetTexRef)
WEFT_LACK(textures, cuSurfRefGetArray)
WEFT_LACK(textures, cuSurfRefSetArray)
WEFT_LACK(textures, cuTexRefCreate)
WEFT_LACK(textures, cuTexRefDestroy)
WEFT_LACK(textures, cuTexRefGetAddressMode)
WEFT_LACK(textures, cuTexRefGetAddress_v2)
WEFT_LACK(textures, cuTexRefGetArray)
WEFT_LACK(textures, cuTexRefGetBorderColor)
WEFT_LACK(textures, cuTexRefGetFilterMode)
WEFT_LACK(textures, cuTexRefGetFlags)
WEFT_LACK(textures, cuTexRefGetFormat)
WEFT_LACK(textures, cuTexRefGetMaxAnisotropy)
WEFT_LACK(textures, cuTexRefGetMipmapFilterMode)
WEFT_LACK(textures, cuTexRefGetMipmapLevelBias)
WEFT_LACK(textures, cuTexRefGetMipmapLevelClamp)
WEFT_LACK(textures, cuTexRefGetMipmappedArray)
WEFT_LACK(textures, cuTexRefSetAddress2D_v3)
WEFT_LACK(textures, cuTexRefSetAddressMode)
WEFT_LACK(textures, cuTexRefSetAddress_v2)
WEFT_LACK(textures, cuTexRefSetArray)
WEFT_LACK(textures, cuTexRefSetBorderColor)
WEFT_LACK(textures, cuTexRefSetFilterMode)
WEFT_LACK(textures, cuTexRefSetFlags)
WEFT_LACK(textures, cuTexRefSetFormat)
WEFT_LACK(textures, cuTexRefSetMaxAnisotropy)
WEFT_LACK(textures, cuTexRefSetMipmapFilterMode)
WEFT_LACK(textures, cuTexRefSetMipmapLevelBias)
WEFT_LACK(textures, cuTexRefSetMipmapLevelClamp)
WEFT_LACK(textures, cuTexRefSetMipmappedArray)

WEFT_LACK(graphics, cuDestroyExternalMemory)
WEFT_LACK(graphics, cuDestroyExternalSemaphore)
WEFT_LACK(graphics, cuExternalMemoryGetMappedBuffer)
WEFT_LACK(graphics, cuExternalMemoryGetMappedMipmappedArray)
WEFT_LACK(graphics, cuGraphicsMapResources)
WEFT_LACK(graphics, cuGraphicsResourceGetMappedMipmappedArray)
WEFT_LACK(graphics, cuGraphicsResourceGetMappedPointer_v2)
WEFT_LACK(graphics, cuGraphicsResourceSetMapFlags)
WEFT_LACK(graphics, cuGraphicsResourceSetMapFlags_v2)
WEFT_LACK(graphics, cuGraphicsSubResourceGetMappedArray)
WEFT_LACK(graphics, cuGraphicsUnmapResources)
WEFT_LACK(graphics, cuGraphicsUnregisterResource)
WEFT_LACK(graphics, cuImportExternalMemory)
WEFT_LACK(graphics, cuImportExternalSemaphore)
WEFT_LACK(graphics, cuSignalExternalSemaphoresAsync)
WEFT_LACK(graphics, cuWaitExternalSemaphoresAsync)
WEFT_LACK(graphics, cuGLInit)
WEFT_LACK(graphics, cuGLCtxCreate_v2)
WEFT_LACK(graphics, cuGLGetDevices_v2)
WEFT_LACK(graphics, cuGLRegisterBufferObject)
WEFT_LACK(graphics, cuGLUnregisterBufferObject)
WEFT_LACK(graphics, cuGLMapBufferObject_v2)
WEFT_LACK(graphics, cuGLUnmapBufferObject)
WEFT_LACK(graphics, cuGraphicsGLRegisterBuffer)
WEFT_LACK(graphics, cuGraphicsGLRegisterImage)

WEFT_LACK(stream_memory, cuStreamBatchMemOp_v2)
WEFT_LACK(stream_memory, cuStreamWaitValue32_v2)
WEFT_LACK(stream_memory, cuStreamWaitValue64_v2)
WEFT_LACK(stream_memory, cuStreamWriteValue32_v2)
WEFT_LACK(stream_memory, cuStreamWriteValue64_v2)

WEFT_LACK(hardware, cuCtxFromGreenCtx)
WEFT_LACK(hardware, cuCtxGetDevResource)
WEFT_LACK(hardware, cuDevResourceGenerateDesc)
WEFT_LACK(hardware, cuDevSmResourceSplitByCount)
WEFT_LACK(hardware, cuDeviceGetDevResource)
WEFT_LACK(hardware, cuGreenCtxCreate)
WEFT_LACK(hardware, cuGreenCtxDestroy)
WEFT_LACK(hardware, cuGreenCtxGetDevResource)
WEFT_LACK(hardware, cuGreenCtxGetId)
WEFT_LACK(hardware, cuGreenCtxRecordEvent)
WEFT_LACK(hardware, cuGreenCtxStreamCreate)
WEFT_LACK(hardware, cuGreenCtxWaitEvent)
WEFT_LACK(hardware, cuMulticastAddDevice)
WEFT_LACK(hardware, cuMulticastBindAddr)
WEFT_LACK(hardware, cuMulticastBindMem)
WEFT_LACK(hardware, cuMulticastCreate)
WEFT_LACK(hardware, cuMulticastGetGranularity)
WEFT_LACK(hardware, cuMulticastUnbind)
WEFT_LACK(hardware, cuOccupancyMaxActiveClusters)
WEFT_LACK(hardware, cuOccupancyMaxPotentialClusterSize)
WEFT_LACK(hardware, cuStreamGetGreenCtx)
WEFT_LACK(hardware, cuTensorMapEncodeIm2col)
WEFT_LACK(hardware, cuTensorMapEncodeIm2colWide)
WEFT_LACK(hardware, cuTensorMapEncodeTiled)
WEFT_LACK(hardware, cuTensorMapReplaceAddress)

WEFT_LACK(private_tables, cuGetExportTable)

WEFT_LACK(short_pointers, cuMemcpyDtoDAsync)

WEFT_LACK(others, cuCtxRecordEvent)
WEFT_LACK(others, cuCtxWaitEvent)
WEFT_LACK(others, cuDeviceGetLuid)
WEFT_LACK(others, cuFlushGPUDirectRDMAWrites)
WEFT_LACK(others, cuGraphConditionalHandleCreate)
WEFT_LACK(others, cuLaunchCooperativeKernelMultiDevice)
WEFT_LACK(others, cuMemGetHandleForAddressRange)
WEFT_LACK(others, cuMemcpy3DBatchAsync)
WEFT_LACK(others, cuMemcpyBatchAsync)
WEFT_LACK(others, cuProfilerInitialize)
// NOLINTEND(readability-identifier-naming)
