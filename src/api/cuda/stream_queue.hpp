#pragma once

#include <memory>

#include "api/cuda/implicit_order.hpp"
#include "runtime/shared_queue.hpp"

namespace weft::cuda {

/// The queue of a stream that CUDA made. It keeps the implicit order between the legacy stream and
/// the blocking ones, in whichever language a command is given.
class StreamQueue final : public runtime::SharedQueue {
 public:
  /// A legacy stream starts an `order` of its own, and one that does not block has none.
  StreamQueue(core::Device& device, core::Queue::Options options, bool is_legacy,
              std::shared_ptr<ImplicitOrder> order)
      : SharedQueue(device, std::move(options)),
        is_legacy_(is_legacy),
        order_(is_legacy ? std::make_shared<ImplicitOrder>(core) : std::move(order)) {}
  ~StreamQueue() override {
    if (!is_legacy_ && order_) {
      order_->retire(*core, member_);
    }
  }

  [[nodiscard]] const std::shared_ptr<ImplicitOrder>& order() const { return order_; }

  void before_command() override {
    if (is_legacy_) {
      order_->before_legacy_command();
    } else if (order_) {
      order_->before_command(*core, member_);
    }
  }

  void after_command() override {
    if (is_legacy_) {
      order_->after_legacy_command();
    } else if (order_) {
      order_->after_command(core, member_);
    }
  }

 private:
  bool is_legacy_;
  std::shared_ptr<ImplicitOrder> order_;
  ImplicitOrder::Member member_;
};

}  // namespace weft::cuda
