// The entry points for batches of copies.

#include <algorithm>
#include <span>

#include "api/cuda/array.hpp"
#include "api/cuda/transfer.hpp"

namespace weft::cuda {
namespace {

struct BatchedCopy {
  Transfer transfer;
  cudaMemcpySrcAccessOrder order;
};

/// Copies nothing unless `make(index)` accepts every copy.
template <class Make>
void copy_batch(cudaStream_t handle, std::size_t count, std::size_t* failed_copy, Make make) {
  Stream& stream = stream_of(handle);
  require(count != 0, cudaErrorInvalidValue, "the batch is empty");
  require(!stream.options().is_legacy, cudaErrorInvalidValue,
          "a batch cannot use the legacy stream");
  std::vector<BatchedCopy> copies;
  try {
    while (copies.size() < count) {
      BatchedCopy copy = make(copies.size());
      require(
          copy.order >= cudaMemcpySrcAccessOrderStream && copy.order <= cudaMemcpySrcAccessOrderAny,
          cudaErrorInvalidValue, "copy {} has no valid srcAccessOrder", copies.size());
      copies.push_back(std::move(copy));
    }
  } catch (const Refusal&) {
    write_if_asked(failed_copy, copies.size());
    throw;
  }
  for (auto& [transfer, order] : copies) {
    if (order == cudaMemcpySrcAccessOrderDuringApiCall) {
      transfer_from_snapshot(stream, std::move(transfer));
    } else {
      stream.submit(std::move(transfer.command));
    }
  }
}

/// With an array at either end, all widths count its texels.
Transfer make_box_copy(const cudaMemcpy3DBatchOp& given) {
  std::size_t texel = 1;
  for (const cudaMemcpy3DOperand& operand : {given.src, given.dst}) {
    if (operand.type == cudaMemcpyOperandTypeArray) {
      texel = array_of(operand.op.array.array).layout.format.bytes();
    }
  }
  const cudaExtent& extent = given.extent;
  const auto set = [&](const cudaMemcpy3DOperand& operand, cudaArray_t& array, cudaPos& position,
                       cudaPitchedPtr& rows) {
    if (operand.type == cudaMemcpyOperandTypeArray) {
      array = operand.op.array.array;
      position = {operand.op.array.offset.x, operand.op.array.offset.y, operand.op.array.offset.z};
      return;
    }
    require(operand.type == cudaMemcpyOperandTypePointer, cudaErrorInvalidValue,
            "an operand has no valid type");
    const auto& [pointer, width, height, hint] = operand.op.ptr;
    rows = {pointer, texel * (width != 0 ? width : extent.width), texel * extent.width,
            height != 0 ? height : extent.height};
  };
  cudaMemcpy3DParms copy{.extent = extent, .kind = cudaMemcpyDefault};
  set(given.src, copy.srcArray, copy.srcPos, copy.srcPtr);
  set(given.dst, copy.dstArray, copy.dstPos, copy.dstPtr);
  return make_copy(copy);
}

}  // namespace
}  // namespace weft::cuda

using namespace weft::cuda;

cudaError_t cudaMemcpyBatchAsync(void** to, void** from, size_t* bytes, size_t count,
                                 cudaMemcpyAttributes* attributes, size_t* first_copies,
                                 size_t attribute_count, size_t* failed_copy, cudaStream_t stream) {
  return boundary(__func__, [&] {
    write_if_asked(failed_copy, SIZE_MAX);
    require(to != nullptr && from != nullptr && bytes != nullptr && attributes != nullptr &&
                first_copies != nullptr && attribute_count != 0,
            cudaErrorInvalidValue, "a list is null or empty");
    const std::span firsts(first_copies, attribute_count);
    require(firsts.front() == 0 && firsts.back() < count && std::ranges::is_sorted(firsts),
            cudaErrorInvalidValue, "the attributes' indices must rise from 0 to less than {}",
            count);
    copy_batch(stream, count, failed_copy, [&](size_t index) {
      const auto entry = std::ranges::upper_bound(firsts, index) - firsts.begin() - 1;
      return BatchedCopy{make_copy(to[index], from[index], bytes[index], cudaMemcpyDefault),
                         attributes[entry].srcAccessOrder};
    });
  });
}

cudaError_t cudaMemcpy3DBatchAsync(size_t count, cudaMemcpy3DBatchOp* copies, size_t* failed_copy,
                                   unsigned long long flags, cudaStream_t stream) {
  return boundary(__func__, [&] {
    write_if_asked(failed_copy, SIZE_MAX);
    require(copies != nullptr && flags == 0, cudaErrorInvalidValue,
            "the list is null, or the flags are not 0");
    copy_batch(stream, count, failed_copy, [&](size_t index) {
      return BatchedCopy{make_box_copy(copies[index]), copies[index].srcAccessOrder};
    });
  });
}
