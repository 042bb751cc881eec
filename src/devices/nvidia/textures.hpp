#pragma once

#include "core/allocation.hpp"
#include "devices/nvidia/gpu_memory.hpp"
#include "image/texture.hpp"

namespace weft::nvidia {

/// Puts `record` in the GPU's memory, with the driver's texture objects for each of its planes if
/// the texture units can take its layout.
core::Allocation make_texture(Gpu& gpu, GpuMemory& memory, image::TextureRecord record);

}  // namespace weft::nvidia
