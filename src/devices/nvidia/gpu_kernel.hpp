#pragma once

#include <atomic>
#include <memory>

#include "core/command.hpp"
#include "devices/nvidia/gpu.hpp"

namespace weft::nvidia {

inline constexpr std::uint32_t warp_items = 32;

class GpuKernel final : public core::Kernel {
 public:
  /// `module` keeps `function` loaded. Needs the context to be current.
  GpuKernel(Gpu& gpu, image::Kernel signature, const image::GpuKernel& code,
            FunctionHandle function, std::shared_ptr<const void> module);

  [[nodiscard]] image::GroupShape choose_group_shape(const core::Extent& items) const override;
  [[nodiscard]] std::optional<std::uint32_t> resident_groups(
      std::uint32_t group_items, std::uint64_t dynamic_local_bytes) const override;

  /// Fails, with the numbers, if the GPU has too few registers or too little shared memory for it.
  void admit(const core::Launch& launch) const;
  /// `grid_barrier` is for a cooperative launch. Needs the context to be current.
  void launch(const core::Launch& launch, core::Device& device, StreamHandle stream,
              const std::byte* grid_barrier) const;

 private:
  /// Beyond 48 KiB, the driver has to be told beforehand.
  void allow_dynamic_bytes(std::uint64_t bytes) const;

  Gpu& gpu_;
  FunctionHandle function_;
  std::shared_ptr<const void> module_;
  std::uint64_t most_dynamic_bytes_;
  mutable std::atomic<std::uint64_t> allowed_dynamic_bytes_;
};

}  // namespace weft::nvidia
