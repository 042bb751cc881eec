/* Streams, events and host functions. */
#pragma once

#include "../driver_types.h"

__WEFT_BEGIN_C

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest);

cudaError_t cudaStreamCreate(cudaStream_t* stream);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned int flags);
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned int flags, int priority);
cudaError_t cudaStreamDestroy(cudaStream_t stream);

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned int* flags)
    __WEFT_PER_THREAD(cudaStreamGetFlags);
cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority)
    __WEFT_PER_THREAD(cudaStreamGetPriority);
cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id)
    __WEFT_PER_THREAD(cudaStreamGetId);
cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device)
    __WEFT_PER_THREAD(cudaStreamGetDevice);
cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   cudaStreamAttrValue* value)
    __WEFT_PER_THREAD(cudaStreamGetAttribute);
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   const cudaStreamAttrValue* value)
    __WEFT_PER_THREAD(cudaStreamSetAttribute);
cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from)
    __WEFT_PER_THREAD(cudaStreamCopyAttributes);

cudaError_t cudaStreamSynchronize(cudaStream_t stream) __WEFT_PER_THREAD(cudaStreamSynchronize);
cudaError_t cudaStreamQuery(cudaStream_t stream) __WEFT_PER_THREAD(cudaStreamQuery);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event,
                                unsigned int flags __WEFT_DEFAULT(0))
    __WEFT_PER_THREAD(cudaStreamWaitEvent);
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* userData)
    __WEFT_PER_THREAD(cudaLaunchHostFunc);
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void* userData, unsigned int flags)
    __WEFT_PER_THREAD(cudaStreamAddCallback);

cudaError_t cudaEventCreate(cudaEvent_t* event);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned int flags);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream __WEFT_DEFAULT(0))
    __WEFT_PER_THREAD(cudaEventRecord);
cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream __WEFT_DEFAULT(0),
                                     unsigned int flags __WEFT_DEFAULT(0))
    __WEFT_PER_THREAD(cudaEventRecordWithFlags);
cudaError_t cudaEventQuery(cudaEvent_t event);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end);

__WEFT_END_C
