#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/allocation.hpp"
#include "core/command.hpp"
#include "core/kernel.hpp"
#include "image/request.hpp"
#include "image/texture.hpp"

namespace weft::core {

class Accelerator;
class NativeAccess;
class Pipeline;
class Task;

enum class DeviceKind : std::uint8_t { cpu, gpu };

/// What commands are checked against. Known from start-up, so cheap to find.
struct DeviceLimits {
  std::uint32_t compute_units = 1;
  std::uint32_t group_items = 1;
  image::GroupShape group_sides{1, 1, 1};
  std::uint64_t local_bytes = 0;
  std::uint64_t memory_bytes = 0;
  std::uint64_t buffer_bytes = 0;
  std::uint32_t buffer_alignment = 1;
  /// What texture units want of the start of each plane, and of each row. Kernels do without them
  /// on any other layout.
  std::uint32_t texture_alignment = 1;
  std::uint32_t texture_row_alignment = 1;
};

/// What only queries need.
struct DeviceDescription {
  std::string model;
  std::string vendor;
  std::uint32_t vendor_id = 0;  ///< As on the PCI bus.
  std::string architecture;     ///< What kernels are compiled for.
  std::uint32_t vector_bytes = 0;
  std::uint32_t group_multiple = 1;  ///< As in Kernel::Traits, for a typical kernel.
  std::uint32_t clock_megahertz = 0;
  std::uint64_t cache_bytes = 0;
  std::uint32_t cache_line_bytes = 0;
};

/// How soon a device must start a task. Only a brief task is ever given less than `now`.
enum class Urgency : std::uint8_t {
  now,
  soon,     ///< At the next flush or wait, and within milliseconds if neither comes.
  awaited,  ///< The submitting thread goes straight on to Device::help.
};

using Priority = std::uint8_t;

/// Something that runs commands. The core has ordered them and put their buffers in place.
/// All functions are thread-safe.
class Device {
 public:
  struct Identity {
    std::string name;  ///< As users select it: "cpu:0".
    DeviceKind kind = DeviceKind::cpu;
    bool has_own_memory = false;
  };

  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  [[nodiscard]] const std::string& name() const { return identity_.name; }
  [[nodiscard]] DeviceKind kind() const { return identity_.kind; }
  [[nodiscard]] Place place() { return identity_.has_own_memory ? this : host; }
  [[nodiscard]] const DeviceLimits& limits() const { return limits_; }
  [[nodiscard]] virtual const DeviceDescription& description() const = 0;

  /// Null for a device whose kernels can use any of the host's memory.
  virtual Accelerator* accelerator() { return nullptr; }
  /// Null for a device that has no driver.
  virtual NativeAccess* native_access() { return nullptr; }

  /// Memory in place(). The device's copies can also reach any host address.
  virtual Allocation allocate(std::size_t bytes) = 0;
  /// Puts `record` where kernels can read it, and completes it for any texture units.
  virtual Allocation make_texture(const image::TextureRecord& record);

  /// Makes `request` ask for code that this device runs.
  virtual void aim(image::Request& request) const = 0;
  /// False if the executable's code is missing, stale or for other hardware.
  [[nodiscard]] virtual bool can_load(const image::Image& executable) const = 0;
  /// `managed` has the host's address of each managed variable, in the order of Image::variables.
  virtual Program load(const image::Image& executable, std::span<void* const> managed) = 0;

  /// Frees all that kernels have allocated for themselves, and sets how much they may.
  virtual void reset_heap(std::uint64_t bytes) = 0;
  /// Whether that would free anything.
  [[nodiscard]] virtual bool heap_is_in_use() const { return false; }

  /// Fails if the device cannot run `command`. Otherwise says whether it is likely to be so brief
  /// that waking the device for it alone would cost more than running it.
  [[nodiscard]] virtual bool admit(const Command& command) const = 0;

  /// Where such a command goes in place of `submit`, if anywhere.
  virtual Pipeline* pipeline_for(const Command& /*command*/) { return nullptr; }

  /// Takes a launch, copy, fill, routine or sequence, or on a CPU a sweep. Later calls Task::begin
  /// and then Task::complete or Task::fail, on any thread but never from inside this call.
  virtual void submit(std::shared_ptr<Task> task, Urgency urgency) = 0;

  /// Raises all submitted tasks to Urgency::now, and completes those that it finds finished.
  virtual void flush() = 0;

  /// Lends the calling thread to work that leads to `awaited`, for as long as that is of use.
  /// What is then left of that work goes on as if flushed.
  virtual void help(const Task& awaited) = 0;

 protected:
  Device(Identity identity, const DeviceLimits& limits)
      : identity_(std::move(identity)), limits_(limits) {}

 private:
  Identity identity_;
  DeviceLimits limits_;
};

}  // namespace weft::core
