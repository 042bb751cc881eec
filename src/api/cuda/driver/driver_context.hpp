#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "api/cuda/context.hpp"
#include "api/cuda/handle.hpp"

namespace weft::cuda::driver {

/// What a CUcontext stands for. Those of one device share its Context, and so its memory, its
/// legacy stream and its faults. Each knows what was made in it, and ends that when it goes.
class DriverContext {
 public:
  using Handle = CUcontext;
  static constexpr const char* noun = "context";
  static constexpr cudaError_t invalid = cudaErrorDeviceUninitialized;

  DriverContext(Context& device, bool is_primary);

  /// With one reference.
  static DriverContext& create(Context& device, unsigned flags);
  static DriverContext& primary(const Context& device);
  /// The calling thread's, which must be usable.
  static DriverContext& current();
  static DriverContext& given_or_current(CUcontext context) {
    return context != nullptr ? unwrap<DriverContext>(context) : current();
  }

  [[nodiscard]] CUcontext handle() const { return handle_; }
  [[nodiscard]] Context& device() const { return device_; }
  [[nodiscard]] std::uint64_t id() const { return id_; }
  [[nodiscard]] bool is_primary() const { return is_primary_; }
  [[nodiscard]] bool is_active() const {
    return references_ > 0 || (is_primary_ && device_.serves_runtime());
  }

  [[nodiscard]] unsigned flags() const;
  void set_flags(unsigned flags);

  void retain() { ++references_; }
  /// The last release empties a primary context and destroys any other.
  void release();
  void destroy();

 private:
  static DriverContext& open(Context& device, bool is_primary);
  void empty();

  Context& device_;
  bool is_primary_;
  std::uint64_t id_;
  CUcontext handle_ = nullptr;
  std::atomic<int> references_ = 0;
  std::atomic<unsigned> flags_ = 0;
};

/// The calling thread's stack. Null stands for an empty one.
CUcontext top_context();
void push_context(CUcontext context);
CUcontext pop_context();
void replace_context(CUcontext context);

inline bool is_default(CUstream stream) {
  return stream == nullptr || stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD;
}

/// While one exists, the runtime's calls on this thread are for that device.
class OnDevice {
 public:
  explicit OnDevice(const Context& device) { selection().ordinal = device.ordinal(); }
  /// Null stands for the current one.
  explicit OnDevice(CUcontext context);
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;
  ~OnDevice() { selection().ordinal = before_; }

 private:
  int before_ = selection().ordinal;
};

/// A kind of thing that a context can own, known by its handle or its address.
struct Possession {
  /// The object that is there now, or null. Either API may have ended the one that was noted.
  std::shared_ptr<void> (*find)(const void* key);
  cudaError_t (*end)(void* key);
};

/// Gives it to the current context.
void own(void* key, const Possession& kind);
/// The context that it was made in. What the runtime API has made is the primary one's.
CUcontext owner_of(const void* key, const Context& device);
/// A number that nothing else in the process has had.
std::uint64_t serial_of(void* key, const Possession& kind);

}  // namespace weft::cuda::driver
