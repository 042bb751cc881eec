#pragma once

#include <deque>
#include <mutex>

#include "api/sycl/context.hpp"

namespace weft::sycl {

/// A queue's asynchronous errors, until its handler gets them. Its commands and events share this.
class LateErrors final : public Object {
 public:
  LateErrors(Context& context, Callback handler) : context_(&context), own_(std::move(handler)) {}

  /// What a host task threw.
  void add(Owned thrown);
  /// Why a command failed. A kernel's failed assertion ends the process, as the host's does.
  void add(const std::exception_ptr& fault);

  [[nodiscard]] Context& context() const { return *context_; }
  abi::LateError take();
  /// Throws a command's failure if the program has no handler, which might never be asked for.
  void throw_unhandled_fault();
  /// The queue has ended, and nobody can ask any more.
  void close();

 private:
  struct Entry {
    Owned thrown{nullptr, nullptr};
    std::exception_ptr fault;
  };

  void add(Entry entry);
  [[nodiscard]] void* handler() const { return own_ ? own_.state() : context_->handler.state(); }

  Ref<Context> context_;
  Callback own_;
  std::mutex mutex_;
  std::deque<Entry> entries_;
  std::atomic<bool> has_entries_ = false;
  bool is_closed_ = false;
};

}  // namespace weft::sycl
