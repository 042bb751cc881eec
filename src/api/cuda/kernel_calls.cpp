// The entry points for a kernel's attributes and occupancy.

#include <algorithm>

#include "api/cuda/architecture.hpp"
#include "api/cuda/registry.hpp"

namespace weft::cuda {
namespace {

/// For a CPU. Few enough that no calculation of occupancy is limited by them.
constexpr int nominal_registers = 32;

Function& function_of(const void* stub) { return find_function(current_context(), stub); }

void set_attribute(Function& function, cudaFuncAttribute attribute, int value) {
  switch (attribute) {
    case cudaFuncAttributeMaxDynamicSharedMemorySize: {
      const std::size_t limit = most_shared_bytes(*function.context);
      require(value >= 0 && function.static_shared_bytes() + value <= limit, cudaErrorInvalidValue,
              "{} bytes of dynamic shared memory and {} of static do not fit in a block's {}",
              value, function.static_shared_bytes(), limit);
      function.most_dynamic_shared_bytes = value;
      break;
    }
    case cudaFuncAttributePreferredSharedMemoryCarveout:
      require(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared,
              cudaErrorInvalidValue, "the carve-out {} is neither -1 nor a percentage", value);
      function.carveout = value;
      break;
    default:
      require(attribute >= cudaFuncAttributeClusterDimMustBeSet && attribute < cudaFuncAttributeMax,
              cudaErrorInvalidValue, "{} is not an attribute of a kernel",
              static_cast<int>(attribute));
      require(value == 0, cudaErrorNotSupported, "thread block clusters are not supported");
  }
}

int resident_blocks(const void* stub, int threads, std::size_t shared_bytes) {
  const Function& function = function_of(stub);
  require(threads > 0, cudaErrorInvalidValue, "the block size is {}", threads);
  return function.resident_blocks(threads, shared_bytes);
}

}  // namespace
}  // namespace weft::cuda

using namespace weft;
using namespace weft::cuda;

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return boundary(__func__, [&] {
    cudaFuncAttributes& answer = out(attributes, "attributes");
    const Function& function = function_of(kernel);
    const auto registers = static_cast<int>(function.kernel->traits().registers);
    answer = {.sharedSizeBytes = function.static_shared_bytes(),
              .constSizeBytes = function.constant_bytes,
              .localSizeBytes = function.kernel->traits().private_bytes,
              .maxThreadsPerBlock = static_cast<int>(function.most_threads()),
              .numRegs = registers != 0 ? registers : nominal_registers,
              .ptxVersion = static_cast<int>(function.capability),
              .binaryVersion = static_cast<int>(architecture(*function.context).capability),
              .maxDynamicSharedSizeBytes = static_cast<int>(function.most_dynamic_shared_bytes),
              .preferredShmemCarveout = function.carveout};
  });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  return boundary(__func__, [&] { set_attribute(function_of(kernel), attribute, value); });
}

cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache config) {
  return boundary(__func__, [&] {
    function_of(kernel);
    require_enumerator(config, cudaFuncCachePreferEqual, "cache configuration");
  });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* kernel, cudaSharedMemConfig config) {
  return boundary(__func__, [&] {
    function_of(kernel);
    require_enumerator(config, cudaSharedMemBankSizeEightByte, "bank size");
  });
}

cudaError_t cudaFuncGetName(const char** name, const void* kernel) {
  return boundary(
      __func__, [&] { out(name, "name") = function_of(kernel).kernel->signature().name.c_str(); });
}

cudaError_t cudaFuncGetParamInfo(const void* kernel, size_t index, size_t* offset, size_t* bytes) {
  return boundary(__func__, [&] {
    const std::vector<image::Argument>& all = function_of(kernel).kernel->signature().arguments;
    require(index < all.size(), cudaErrorInvalidValue, "the kernel has {} parameters", all.size());
    out(offset, "offset") = all[index].offset;
    write_if_asked(bytes, all[index].size);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                          int threads, size_t shared_bytes) {
  return boundary(__func__,
                  [&] { out(blocks, "blocks") = resident_blocks(kernel, threads, shared_bytes); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel,
                                                                   int threads, size_t shared_bytes,
                                                                   unsigned flags) {
  return boundary(__func__, [&] {
    require_flags(flags, cudaOccupancyDisableCachingOverride);
    out(blocks, "blocks") = resident_blocks(kernel, threads, shared_bytes);
  });
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* shared_bytes, const void* kernel,
                                                      int blocks, int threads) {
  return boundary(__func__, [&] {
    require(blocks > 0 && blocks <= resident_blocks(kernel, threads, 0), cudaErrorInvalidValue,
            "a multiprocessor cannot hold {} blocks of {} threads", blocks, threads);
    const Function& function = function_of(kernel);
    const Architecture limits = architecture(*function.context);
    out(shared_bytes, "the place for the size") =
        std::min<std::size_t>((limits.multiprocessor_shared_bytes / blocks) -
                                  limits.reserved_shared_bytes - function.static_shared_bytes(),
                              function.most_dynamic_shared_bytes);
  });
}
