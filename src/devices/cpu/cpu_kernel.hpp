#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "core/kernel.hpp"
#include "devices/cpu/kernel_heap.hpp"
#include "devices/cpu/tuning.hpp"
#include "image/cpu_abi.hpp"

namespace weft::cpu {

/// A kernel's native code, and what earlier launches have shown of its speed.
class CpuKernel final : public core::Kernel {
 public:
  /// `code` keeps `entry` loaded. `threads` is the size of the pool that will run it.
  CpuKernel(image::Kernel signature, image::NativeKernel native, image::CpuEntry entry,
            std::shared_ptr<const void> code, unsigned threads, std::shared_ptr<KernelHeap> heap);

  [[nodiscard]] const image::NativeKernel& native() const { return native_; }
  [[nodiscard]] image::CpuEntry entry() const { return entry_; }
  [[nodiscard]] KernelHeap& heap() const { return *heap_; }

  [[nodiscard]] image::GroupShape choose_group_shape(const core::Extent& items) const override;

  /// What one thread would need for so many work-items. Empty until the kernel has run.
  [[nodiscard]] std::optional<tuning::Nanoseconds> expected_time(double items) const;
  /// Counts a launch that seems brief, and says whether it is one of those to be timed.
  [[nodiscard]] bool is_due_for_timing() const;
  void record_time(double items, tuning::Nanoseconds time) const;

 private:
  image::NativeKernel native_;
  image::CpuEntry entry_;
  std::shared_ptr<const void> code_;
  unsigned threads_;
  std::shared_ptr<KernelHeap> heap_;
  mutable std::atomic<double> nanoseconds_per_item_ = 0;
  mutable std::atomic<unsigned> brief_launches_ = 0;
};

}  // namespace weft::cpu
