#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "api/opencl/handle.hpp"
#include "api/opencl/platform.hpp"
#include "core/queue.hpp"
#include "runtime/pending_work.hpp"

namespace weft::opencl {

class Context {
 public:
  using Handle = cl_context;
  static constexpr cl_int invalid = CL_INVALID_CONTEXT;
  static constexpr const char* noun = "context";

  using ErrorCallback = void(CL_CALLBACK*)(const char*, const void*, std::size_t, void*);

  Context(std::vector<cl_device_id> devices, std::vector<cl_context_properties> properties,
          ErrorCallback on_error, void* user_data);
  ~Context();

  [[nodiscard]] const std::vector<cl_device_id>& devices() const { return devices_; }
  [[nodiscard]] const std::vector<cl_context_properties>& properties() const { return properties_; }

  /// Refuses a device that is not one of this context's, or a part of one.
  void require_device(cl_device_id device) const;

  void add_queue(const std::shared_ptr<core::Queue>& queue) { queues_.add(queue); }
  [[nodiscard]] runtime::Tasks pending_work() const { return queues_.pending_work(); }

  void notify(const std::string& error) const;
  void on_destruction(std::function<void()> callback);

 private:
  std::vector<cl_device_id> devices_;
  std::vector<cl_context_properties> properties_;
  ErrorCallback on_error_;
  void* user_data_;
  mutable runtime::QueueSet queues_;
  core::SpinLock lock_;
  std::vector<std::function<void()>> destruction_callbacks_;
};

/// Objects of different contexts cannot be used together.
template <class T>
void require_same_context(const T& object, const Context& context) {
  require(&object.context() == &context, CL_INVALID_CONTEXT, "the {} belongs to another context",
          T::noun);
}

}  // namespace weft::opencl
