#pragma once

#include "core/command.hpp"
#include "devices/nvidia/gpu.hpp"

/// Copies and fills as calls of the driver. The context must be current.
namespace weft::nvidia {

void put_copy(Gpu& gpu, const core::Copy& copy, core::Place place, StreamHandle stream);
void put_fill(Gpu& gpu, const core::Fill& fill, core::Place place, StreamHandle stream);

/// What a copy asks of the host, which moves pageable memory and all that stays on its side.
enum class Paging : std::uint8_t {
  none,
  inline_source,  ///< The driver reads it during the call, and does not wait for the stream.
  blocking,       ///< The driver may keep the calling thread until the copy is done.
};

Paging paging_of(const Gpu& gpu, const core::Copy& copy, core::Place place);

}  // namespace weft::nvidia
