#pragma once

#include <mutex>

#include "runtime/language.hpp"

namespace weft::sycl {

/// A queue or an event as CUDA sees it, which is made when it is first asked for.
class NativeHandle {
 public:
  void* of(const std::shared_ptr<runtime::SharedQueue>& queue) {
    return get([&](runtime::Language& cuda) { return cuda.view_queue(queue, nullptr); });
  }
  void* of(const std::shared_ptr<core::Event>& event) {
    return get([&](runtime::Language& cuda) { return cuda.view_event(event, nullptr); });
  }

 private:
  template <class Make>
  void* get(Make make) {
    static std::mutex mutex;
    const std::scoped_lock hold(mutex);
    if (!view_) view_ = make(runtime::Language::load(runtime::Language::Name::cuda));
    return view_.get();
  }

  runtime::Language::View view_;
};

}  // namespace weft::sycl
