#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "core/accelerator.hpp"
#include "devices/nvidia/gpu.hpp"

namespace weft::nvidia {

/// Every kind of memory that the driver deals in.
class GpuMemory final : public core::Accelerator {
 public:
  explicit GpuMemory(Gpu& gpu);

  [[nodiscard]] const Properties& properties() const override { return properties_; }
  std::uint64_t free_bytes() override;

  core::Allocation allocate(std::size_t bytes);
  core::Allocation allocate_pinned(std::size_t bytes) override;
  core::Allocation pin(std::span<std::byte> memory, bool is_read_only) override;
  core::Allocation allocate_managed(std::size_t bytes) override;
  void advise(std::span<const std::byte> managed, Advice advice, bool holds,
              core::Place place) override;

  SharedName share(const void* start) override;
  Opened open(const SharedName& name) override;

  [[nodiscard]] bool can_reach(core::Device& peer) const override;
  void set_reach(core::Device& peer, bool reaches) override;

  void set_stack_bytes(std::size_t bytes) override;
  void set_heap_bytes(std::size_t bytes);

  /// The driver's number for the host or a GPU.
  static int number_of(core::Place place);

 private:
  static Gpu& gpu_of(core::Device& device);
  core::Allocation own(std::byte* start, Result (*Driver::*release)(void*));

  Gpu& gpu_;
  Properties properties_;
  std::mutex mutex_;
  /// The languages share one context, and so one switch for each peer.
  std::map<const core::Device*, unsigned> reach_requests_;
};

/// Empty for pageable memory, which the driver has to copy through buffers of its own. Needs a
/// current context.
std::optional<MemoryType> memory_type_of(const Gpu& gpu, const void* address);

}  // namespace weft::nvidia
