#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/allocation.hpp"
#include "core/place.hpp"

namespace weft::core {

/// What a device offers whose kernels cannot simply use the host's memory. Thread-safe.
class Accelerator {
 public:
  struct Properties {
    std::uint32_t capability = 0;  ///< 75 for 7.5.
    std::array<std::byte, 16> uuid{};
    std::array<std::uint32_t, 3> pci_address{};  ///< Domain, bus and device.

    /// What one compute unit holds at a time.
    std::uint32_t unit_items = 0;
    std::uint32_t unit_groups = 0;
    std::uint32_t unit_registers = 0;
    std::uint32_t unit_local_bytes = 0;
    std::uint32_t reserved_local_bytes = 0;  ///< Of those, for each group.

    std::uint32_t clock_kilohertz = 0;
    std::uint32_t memory_kilohertz = 0;
    std::uint32_t memory_bus_bits = 0;
    std::uint32_t copy_engines = 0;
    std::uint32_t floats_per_double = 0;  ///< In the same time.
    bool corrects_errors = false;
    bool has_watchdog = false;
    bool is_integrated = false;
    bool has_host_atomics = false;
    bool shares_managed_memory = false;  ///< With the host, while a kernel runs.
  };

  enum class Advice : std::uint8_t { read_mostly, preferred_place, accessed_from };

  /// Plain bytes by which another process opens an allocation.
  using SharedName = std::array<std::byte, 64>;

  struct Opened {
    Allocation memory;
    std::size_t bytes = 0;
  };

  [[nodiscard]] virtual const Properties& properties() const = 0;
  virtual std::uint64_t free_bytes() = 0;

  /// Host memory that every device of this kind can use at the same address.
  virtual Allocation allocate_pinned(std::size_t bytes) = 0;
  /// Makes it of the application's own, for as long as the result lasts.
  virtual Allocation pin(std::span<std::byte> memory, bool is_read_only) = 0;

  /// Memory whose pages move to whoever uses them.
  virtual Allocation allocate_managed(std::size_t bytes) = 0;
  /// Only a hint. `place` is the host or a device of this kind.
  virtual void advise(std::span<const std::byte> managed, Advice advice, bool holds,
                      Place place) = 0;

  /// Of an allocation of the device's.
  virtual SharedName share(const void* start) = 0;
  virtual Opened open(const SharedName& name) = 0;

  /// Whether kernels here can be given the memory of `peer`, which is of this kind.
  [[nodiscard]] virtual bool can_reach(Device& peer) const = 0;
  virtual void set_reach(Device& peer, bool reaches) = 0;

  /// For each work-item of a kernel that recurses.
  virtual void set_stack_bytes(std::size_t bytes) = 0;

 protected:
  ~Accelerator() = default;
};

}  // namespace weft::core
