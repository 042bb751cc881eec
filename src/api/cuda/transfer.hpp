#pragma once

#include <cstddef>
#include <cstdint>

#include "api/cuda/stream.hpp"
#include "core/command.hpp"

/// Copies and fills: checked against the address table, and made into commands.
namespace weft::cuda {

struct Transfer {
  enum class Memory : std::uint8_t { pageable, pinned, managed, device };

  core::Command command;  ///< A Marker if there is nothing to do.
  Memory from = Memory::device;
  Memory to = Memory::device;
};

inline bool is_on_host(Transfer::Memory memory) {
  return memory == Transfer::Memory::pageable || memory == Transfer::Memory::pinned;
}

Transfer make_copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind);
Transfer make_copy(const cudaMemcpy3DParms& copy);
Transfer make_copy_to_symbol(const void* symbol, const void* from, std::size_t bytes,
                             std::size_t offset, cudaMemcpyKind kind);
Transfer make_copy_from_symbol(void* to, const void* symbol, std::size_t bytes, std::size_t offset,
                               cudaMemcpyKind kind);

/// Repeats the low `element_bytes` (1, 2 or 4) of `value`. The extent's width is in elements.
Transfer make_fill(const cudaPitchedPtr& to, unsigned value, unsigned element_bytes,
                   cudaExtent extent);

/// These wait as long as CUDA's synchronous and asynchronous calls do for such memory.
void transfer_now(Stream& stream, Transfer transfer);
void transfer_async(Stream& stream, Transfer transfer);
/// Has read the source by the time it returns, and waits for the stream only if that is cheaper.
void transfer_from_snapshot(Stream& stream, Transfer transfer);

}  // namespace weft::cuda
