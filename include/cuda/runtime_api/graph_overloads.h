/* The C++ forms of the calls for graphs. */
#pragma once

#include "../cuda_runtime_api.h"

/* Typed pointers */

template <class T>
static inline cudaError_t cudaUserObjectCreate(cudaUserObject_t* object, T* owned,
                                               unsigned int references, unsigned int flags) {
  return ::cudaUserObjectCreate(
      object, owned, [](void* pointer) { delete static_cast<T*>(pointer); }, references, flags);
}

/* Variables by name */

template <class T>
static inline cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                                         const cudaGraphNode_t* dependencies,
                                                         size_t dependencyCount, const T& symbol,
                                                         const void* from, size_t bytes,
                                                         size_t offset, enum cudaMemcpyKind kind) {
  return ::cudaGraphAddMemcpyNodeToSymbol(node, graph, dependencies, dependencyCount,
                                          (const void*)&symbol, from, bytes, offset, kind);
}

template <class T>
static inline cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                                           const cudaGraphNode_t* dependencies,
                                                           size_t dependencyCount, void* to,
                                                           const T& symbol, size_t bytes,
                                                           size_t offset,
                                                           enum cudaMemcpyKind kind) {
  return ::cudaGraphAddMemcpyNodeFromSymbol(node, graph, dependencies, dependencyCount, to,
                                            (const void*)&symbol, bytes, offset, kind);
}

template <class T>
static inline cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node,
                                                               const T& symbol, const void* from,
                                                               size_t bytes, size_t offset,
                                                               enum cudaMemcpyKind kind) {
  return ::cudaGraphMemcpyNodeSetParamsToSymbol(node, (const void*)&symbol, from, bytes, offset,
                                                kind);
}

template <class T>
static inline cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* to,
                                                                 const T& symbol, size_t bytes,
                                                                 size_t offset,
                                                                 enum cudaMemcpyKind kind) {
  return ::cudaGraphMemcpyNodeSetParamsFromSymbol(node, to, (const void*)&symbol, bytes, offset,
                                                  kind);
}

template <class T>
static inline cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(
    cudaGraphExec_t executable, cudaGraphNode_t node, const T& symbol, const void* from,
    size_t bytes, size_t offset, enum cudaMemcpyKind kind) {
  return ::cudaGraphExecMemcpyNodeSetParamsToSymbol(executable, node, (const void*)&symbol, from,
                                                    bytes, offset, kind);
}

template <class T>
static inline cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t executable,
                                                                     cudaGraphNode_t node, void* to,
                                                                     const T& symbol, size_t bytes,
                                                                     size_t offset,
                                                                     enum cudaMemcpyKind kind) {
  return ::cudaGraphExecMemcpyNodeSetParamsFromSymbol(executable, node, to, (const void*)&symbol,
                                                      bytes, offset, kind);
}

/* The signatures of CUDA 11 */

static inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                               cudaGraphNode_t* errorNode, char* log,
                                               size_t logBytes) {
  cudaGraphInstantiateParams parameters = {};
  const cudaError_t error = ::cudaGraphInstantiateWithParams(executable, graph, &parameters);
  if (errorNode) {
    *errorNode = parameters.errNode_out;
  }
  if (log) {
    __builtin_snprintf(log, logBytes, "%s",
                       error == cudaSuccess ? "" : ::cudaGetErrorString(error));
  }
  return error;
}

static inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                              cudaGraphNode_t* errorNode,
                                              enum cudaGraphExecUpdateResult* result) {
  cudaGraphExecUpdateResultInfo info = {};
  const cudaError_t error = ::cudaGraphExecUpdate(executable, graph, &info);
  if (errorNode) {
    *errorNode = info.errorNode;
  }
  if (result) {
    *result = info.result;
  }
  return error;
}

/* The signatures of CUDA 13 */

static inline cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from,
                                            cudaGraphNode_t* to, cudaGraphEdgeData* data,
                                            size_t* count) {
  return ::cudaGraphGetEdges_v2(graph, from, to, data, count);
}

static inline cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                                       cudaGraphEdgeData* data, size_t* count) {
  return ::cudaGraphNodeGetDependencies_v2(node, nodes, data, count);
}

static inline cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node,
                                                         cudaGraphNode_t* nodes,
                                                         cudaGraphEdgeData* data, size_t* count) {
  return ::cudaGraphNodeGetDependentNodes_v2(node, nodes, data, count);
}

static inline cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                                   const cudaGraphNode_t* to,
                                                   const cudaGraphEdgeData* data, size_t count) {
  return ::cudaGraphAddDependencies_v2(graph, from, to, data, count);
}

static inline cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph,
                                                      const cudaGraphNode_t* from,
                                                      const cudaGraphNode_t* to,
                                                      const cudaGraphEdgeData* data, size_t count) {
  return ::cudaGraphRemoveDependencies_v2(graph, from, to, data, count);
}

static inline cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                           const cudaGraphNode_t* dependencies,
                                           const cudaGraphEdgeData* data, size_t dependencyCount,
                                           struct cudaGraphNodeParams* parameters) {
  return ::cudaGraphAddNode_v2(node, graph, dependencies, data, dependencyCount, parameters);
}

static inline cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream,
                                                   enum cudaStreamCaptureStatus* status,
                                                   unsigned long long* id, cudaGraph_t* graph,
                                                   const cudaGraphNode_t** dependencies,
                                                   const cudaGraphEdgeData** data,
                                                   size_t* dependencyCount) {
  return ::cudaStreamGetCaptureInfo_v3(stream, status, id, graph, dependencies, data,
                                       dependencyCount);
}

static inline cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream,
                                                              cudaGraphNode_t* dependencies,
                                                              const cudaGraphEdgeData* data,
                                                              size_t count, unsigned int flags) {
  return ::cudaStreamUpdateCaptureDependencies_v2(stream, dependencies, data, count, flags);
}

/* Without flags, that has as many arguments as the older form with them, and a count of 0 would
 * pass for a null pointer. So the third argument's own type decides. */
namespace __weft {
int edge_data(const cudaGraphEdgeData* const*);
int edge_data(decltype(nullptr)*);
int edge_data(decltype(__null)*);
}  // namespace __weft

template <class Data, class Count, class = decltype(__weft::edge_data((Data*)nullptr))>
static inline cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream,
                                                              cudaGraphNode_t* dependencies,
                                                              Data data, Count count) {
  if (__is_same(Data, decltype(__null)) && data != Data()) { /* A count of the same type as NULL. */
    return ::cudaStreamUpdateCaptureDependencies_v2(stream, dependencies, nullptr, (size_t)data,
                                                    (unsigned int)count);
  }
  return ::cudaStreamUpdateCaptureDependencies_v2(stream, dependencies,
                                                  (const cudaGraphEdgeData*)data, (size_t)count);
}
