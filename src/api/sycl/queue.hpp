#pragma once

#include "api/sycl/group.hpp"

namespace weft::sycl {

class Queue final : public Target {
 public:
  Queue(Context& context, Device& device, Callback handler, const abi::Properties& properties);
  ~Queue() override { errors->close(); }

  Answer ask(std::string_view name, Object* other) override;
  Ref<Object> submit(Work work, const abi::Properties* properties) override;
  [[nodiscard]] bool repeats() const override { return false; }
  /// Failures stay in `errors`.
  void wait();

  const Properties properties;
  const std::shared_ptr<core::Queue> core;
};

/// For each queue with work in flight, a task that ends after all of that.
std::vector<std::shared_ptr<core::Task>> pending_work();

}  // namespace weft::sycl
