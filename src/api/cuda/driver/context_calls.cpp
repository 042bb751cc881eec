// The entry points that make, choose, configure and end contexts.

#include "api/cuda/driver/driver_context.hpp"
#include "api/cuda/driver/entry.hpp"
#include "api/cuda/handle.hpp"

namespace weft::cuda::driver {
namespace {

DriverContext& primary_of(CUdevice device) { return DriverContext::primary(context_of(device)); }

int device_of(CUcontext context) { return unwrap<DriverContext>(context).device().ordinal(); }

}  // namespace
}  // namespace weft::cuda::driver

using namespace weft::cuda;
using namespace weft::cuda::driver;

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  return enter(__func__, Needs::init, [&] {
    out(context, "the place for the context") = primary_of(device).handle();
    primary_of(device).retain();
  });
}

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device) {
  return enter(__func__, Needs::init, [&] { primary_of(device).release(); });
}

CUresult cuDevicePrimaryCtxReset_v2(CUdevice device) {
  return enter(__func__, Needs::init, [&] { context_of(device).reset(); });
}

CUresult cuDevicePrimaryCtxSetFlags_v2(CUdevice device, unsigned flags) {
  return enter(__func__, Needs::init, [&] { primary_of(device).set_flags(flags); });
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned* flags, int* is_active) {
  return enter(__func__, Needs::init, [&] {
    out(flags, "flags") = primary_of(device).flags();
    out(is_active, "the place for the state") = primary_of(device).is_active() ? 1 : 0;
  });
}

CUresult cuCtxCreate_v4(CUcontext* context, CUctxCreateParams* parameters, unsigned flags,
                        CUdevice device) {
  return enter(__func__, Needs::init, [&] {
    CUcontext& made = out(context, "the place for the context");
    if (parameters != nullptr) {
      require(parameters->numExecAffinityParams == 0, cudaErrorUnsupportedExecAffinity,
              "a context cannot be confined to some of the multiprocessors");
      require(parameters->cigParams == nullptr, cudaErrorNotSupported,
              "contexts that are shared with graphics are not supported");
    }
    made = DriverContext::create(context_of(device), flags).handle();
    push_context(made);
  });
}

CUresult cuCtxCreate_v3(CUcontext* context, CUexecAffinityParam* affinities, int count,
                        unsigned flags, CUdevice device) {
  CUctxCreateParams parameters{affinities, count};
  return cuCtxCreate_v4(context, &parameters, flags, device);
}

CUresult cuCtxCreate_v2(CUcontext* context, unsigned flags, CUdevice device) {
  return cuCtxCreate_v4(context, nullptr, flags, device);
}

CUresult cuCtxDestroy_v2(CUcontext context) {
  return enter(__func__, Needs::init, [&] {
    require(context != nullptr, cudaErrorInvalidValue, "the context is null");
    share<DriverContext>(context)->destroy();
  });
}

CUresult cuCtxAttach(CUcontext* context, unsigned flags) {
  return enter(__func__, Needs::context, [&] {
    require_flags(flags, 0);
    out(context, "the place for the context") = top_context();
    DriverContext::current().retain();
  });
}

CUresult cuCtxDetach(CUcontext context) {
  return enter(__func__, Needs::context, [&] {
    require(context == top_context(), cudaErrorDeviceUninitialized, "the context is not current");
    share<DriverContext>(context)->release();
  });
}

CUresult cuCtxPushCurrent_v2(CUcontext context) {
  return enter(__func__, Needs::init, [&] { push_context(context); });
}

CUresult cuCtxPopCurrent_v2(CUcontext* context) {
  return enter(__func__, Needs::init, [&] {
    require(top_context() != nullptr, cudaErrorDeviceUninitialized,
            "this thread has no context to pop");
    CUcontext popped = pop_context();
    write_if_asked(context, popped);
  });
}

CUresult cuCtxSetCurrent(CUcontext context) {
  return enter(__func__, Needs::init, [&] { replace_context(context); });
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  return enter(__func__, Needs::init,
               [&] { out(context, "the place for the context") = top_context(); });
}

CUresult cuCtxGetFlags(unsigned* flags) {
  return enter(__func__, Needs::init,
               [&] { out(flags, "flags") = DriverContext::current().flags(); });
}

CUresult cuCtxSetFlags(unsigned flags) {
  return enter(__func__, Needs::init, [&] { DriverContext::current().set_flags(flags); });
}

CUresult cuCtxGetId(CUcontext context, unsigned long long* id) {
  return enter(__func__, Needs::init,
               [&] { out(id, "id") = DriverContext::given_or_current(context).id(); });
}

CUresult cuCtxGetApiVersion(CUcontext context, unsigned* version) {
  return enter(__func__, Needs::init, [&] {
    DriverContext::given_or_current(context);
    out(version, "version") = 3020;  // The release that last changed what a context is.
  });
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
  return enter(__func__, Needs::context,
               [&] { return cudaDeviceEnablePeerAccess(device_of(peer), flags); });
}

CUresult cuCtxDisablePeerAccess(CUcontext peer) {
  return enter(__func__, Needs::context,
               [&] { return cudaDeviceDisablePeerAccess(device_of(peer)); });
}

CUresult cuCtxSynchronize() { return enter(__func__, Needs::context, cudaDeviceSynchronize); }

CUresult cuCtxResetPersistingL2Cache() {
  return enter(__func__, Needs::context, cudaCtxResetPersistingL2Cache);
}

CUresult cuProfilerStart() { return enter(__func__, Needs::context, cudaProfilerStart); }

CUresult cuProfilerStop() { return enter(__func__, Needs::context, cudaProfilerStop); }

WEFT_FORWARD(cuCtxGetDevice, 1, context, cudaGetDevice)
WEFT_FORWARD(cuCtxGetLimit, 2, context, cudaDeviceGetLimit)
WEFT_FORWARD(cuCtxSetLimit, 2, context, cudaDeviceSetLimit)
WEFT_FORWARD(cuCtxGetCacheConfig, 1, context, cudaDeviceGetCacheConfig)
WEFT_FORWARD(cuCtxSetCacheConfig, 1, context, cudaDeviceSetCacheConfig)
WEFT_FORWARD(cuCtxGetSharedMemConfig, 1, context, cudaDeviceGetSharedMemConfig)
WEFT_FORWARD(cuCtxSetSharedMemConfig, 1, context, cudaDeviceSetSharedMemConfig)
WEFT_FORWARD(cuCtxGetStreamPriorityRange, 2, context, cudaDeviceGetStreamPriorityRange)
