#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/fork.hpp"
#include "devices/nvidia/driver.hpp"
#include "devices/nvidia/mailbox.hpp"

namespace weft::nvidia {

/// One GPU as the driver has it: its primary context, which is made at first use and then kept, and
/// the meaning of the driver's errors. Thread-safe.
class Gpu {
 public:
  Gpu(const Driver& driver, int ordinal);

  [[nodiscard]] const Driver& driver() const { return driver_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] int device() const { return device_; }
  [[nodiscard]] std::uint32_t attribute(DeviceAttribute attribute) const;

  /// 75 for 7.5.
  [[nodiscard]] std::uint32_t capability() const {
    return (10 * attribute(DeviceAttribute::major)) + attribute(DeviceAttribute::minor);
  }
  ContextHandle context();

  /// A child of a fork inherits the driver's state, but not what that stands for.
  [[nodiscard]] bool is_inherited() const { return generation_ != core::ForkGuard::generation(); }

  /// Fails unless `result` is a success. `action` completes "cannot".
  void check(Result result, std::string_view action) {
    if (result != Result::success) [[unlikely]] {
      refuse(result, action);
    }
  }

  /// Where kernels send their output. The first call needs the context to be current.
  const image::GpuMailbox& open_mailbox();
  /// Writes out all that has arrived.
  void deliver_mail();

  /// Giving memory or code back waits for all the GPU's work. While a thread has one of these, what
  /// it would give back is put aside.
  class Haste {
   public:
    Haste() : was_in_haste_(std::exchange(is_in_haste, true)) {}
    Haste(const Haste&) = delete;
    Haste& operator=(const Haste&) = delete;
    ~Haste() { is_in_haste = was_in_haste_; }

   private:
    bool was_in_haste_;
  };

  void give_back(std::function<void()> release);
  /// Gives back all that was put aside, and returns whether there was any.
  bool clear_litter();

 private:
  [[noreturn]] void refuse(Result result, std::string_view action);

  static inline thread_local bool is_in_haste = false;

  Driver driver_;
  std::string name_;
  int device_ = 0;
  std::uint32_t generation_ = core::ForkGuard::generation();
  std::atomic<ContextHandle> context_ = nullptr;

  std::mutex opening_mailbox_;  ///< Apart from `mutex_`, which a failure of the driver takes.
  std::mutex mutex_;
  std::atomic<bool> has_mailbox_ = false;
  image::GpuMailbox mailbox_{};
  bool has_failed_assertion_ = false;
  std::vector<std::function<void()>> litter_;
};

/// Makes a GPU's context the calling thread's, and then gives back any other that it had.
class Current {
 public:
  explicit Current(Gpu& gpu);
  Current(const Current&) = delete;
  Current& operator=(const Current&) = delete;
  ~Current();

 private:
  const Driver& driver_;
  ContextHandle displaced_ = nullptr;
};

/// Gives back something that the driver has made. By then the driver may be past caring, after a
/// fault or at the end of the process, so it is not asked how that went.
template <class Handle>
struct Release {
  Gpu* gpu = nullptr;
  Result (*Driver::*call)(Handle) = nullptr;

  void operator()(Handle handle) const {
    gpu->give_back([release = gpu->driver().*call, handle] { release(handle); });
  }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release<Handle>>;

/// These need the context to be current.
Owned<StreamHandle> make_stream(Gpu& gpu, int priority = 0);
Owned<EventHandle> make_event(Gpu& gpu, bool is_timed);
/// Copies at once, whatever else the GPU is doing. `action` is as for Gpu::check.
void upload(Gpu& gpu, std::byte* to, std::span<const std::byte> bytes, std::string_view action);

}  // namespace weft::nvidia
