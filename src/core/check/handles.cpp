#include "core/check/handles.hpp"

#include <fmt/core.h>

#include "core/check/host_faults.hpp"
#include "core/check/leaks.hpp"

namespace weft::check {

Handles& Handles::instance() {
  static auto* const handles = new Handles;
  return *handles;
}

void Handles::note_made(const void* handle, std::size_t bytes, const char* call) {
  expect_leaks();
  auto history = std::make_shared<History>(Storage::buffer, bytes, CallSite::here(call));
  const std::scoped_lock hold(mutex_);
  held_[handle] = {std::move(history)};
}

void Handles::note_retained(const void* handle) {
  const std::scoped_lock hold(mutex_);
  if (const auto found = held_.find(handle); found != held_.end()) {
    ++found->second.references;
  }
}

void Handles::note_released(const void* handle, const char* call) {
  const std::scoped_lock hold(mutex_);
  const auto found = held_.find(handle);
  if (found == held_.end() || found->second.references == 0) {
    return;
  }
  if (--found->second.references == 0) {
    found->second.history->note_release(CallSite::here(call));
  }
}

void Handles::forget(const void* handle) {
  const std::scoped_lock hold(mutex_);
  held_.erase(handle);
}

void Handles::report_bad_release(const void* handle, const char* call) const {
  const std::shared_ptr<History> history = find(handle);
  if (history && history->releaser()) {
    report_host_fault(Fault::double_free, call, history.get(),
                      "it was released more often than it was retained");
  } else if (handle != nullptr) {  // Programs release what they may never have made.
    report_host_fault(Fault::invalid_free, call, nullptr, fmt::format("{} is no buffer", handle));
  }
}

void Handles::report_if_released(const void* handle, std::string detail) const {
  if (const std::shared_ptr<History> history = find(handle); history && history->releaser()) {
    report_host_fault(Fault::use_after_free, "use", history.get(), std::move(detail));
  }
}

void Handles::report_overrun(const void* handle, std::size_t offset, std::size_t bytes) const {
  report_host_fault(Fault::out_of_bounds, "access", find(handle).get(),
                    fmt::format("{} at offset {} do not fit", count_bytes(bytes), offset));
}

std::vector<std::shared_ptr<History>> Handles::histories() const {
  const std::scoped_lock hold(mutex_);
  std::vector<std::shared_ptr<History>> all;
  all.reserve(held_.size());
  for (const auto& [handle, held] : held_) {
    all.push_back(held.history);
  }
  return all;
}

std::shared_ptr<History> Handles::find(const void* handle) const {
  const std::scoped_lock hold(mutex_);
  const auto found = held_.find(handle);
  return found != held_.end() ? found->second.history : nullptr;
}

}  // namespace weft::check
