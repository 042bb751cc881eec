#pragma once

#include "api/sycl/group.hpp"
#include "api/sycl/native_handle.hpp"
#include "runtime/pending_work.hpp"

namespace weft::sycl {

class Queue final : public Target {
 public:
  /// With `viewed`, it is a view of a queue that is there already.
  Queue(Context& context, Device& device, Callback handler, const abi::Properties& properties,
        std::shared_ptr<runtime::SharedQueue> viewed = nullptr);
  ~Queue() override { errors->close(); }

  Answer ask(std::string_view name, Object* other) override;
  Ref<Object> submit(Work work, const abi::Properties* properties) override;
  /// Runs the steps of work that is not for a graph.
  Ref<Event> enqueue(Work work);
  /// Failures stay in `errors`.
  void wait();

  const Properties properties;
  const bool is_view;
  const std::shared_ptr<runtime::SharedQueue> shared;
  const std::shared_ptr<core::Queue> core = shared->core;

 private:
  NativeHandle stream_;
};

/// Of all SYCL's queues.
runtime::Tasks pending_work();

}  // namespace weft::sycl
