#include "api/sycl/late_errors.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/error.hpp"
#include "base/log.hpp"

namespace weft::sycl {

void LateErrors::add(Owned thrown) { add(Entry{.thrown = std::move(thrown)}); }

void LateErrors::add(const std::exception_ptr& fault) {
  try {
    std::rethrow_exception(fault);
  } catch (const Error& error) {
    if (error.cause() == Cause::failed_assertion) std::abort();  // The device has printed it.
  } catch (...) {  // NOLINT(bugprone-empty-catch): only that one cause is special.
  }
  add(Entry{.fault = fault});
}

void LateErrors::add(Entry entry) {
  const std::scoped_lock hold(mutex_);
  if (is_closed_) {  // The program's handler may refer to what has gone with the queue.
    tell_user(
        fmt::format("a command failed after its queue had ended: {}",
                    entry.fault ? failure_from(entry.fault)->message : "its host task threw"));
  }
  entries_.push_back(std::move(entry));
  has_entries_ = true;
}

abi::LateError LateErrors::take() {
  if (!has_entries_) return {};
  const std::scoped_lock hold(mutex_);
  if (entries_.empty()) return {};
  Entry entry = std::move(entries_.front());
  entries_.pop_front();
  has_entries_ = !entries_.empty();
  if (entry.fault) return {{}, failure_from(entry.fault, context_.get()), handler()};
  const auto destroy = entry.thrown.get_deleter();
  return {{entry.thrown.release(), destroy}, nullptr, handler()};
}

void LateErrors::throw_unhandled_fault() {
  if (!has_entries_ || handler() != nullptr) return;
  const std::scoped_lock hold(mutex_);
  const auto found = std::ranges::find_if(entries_, [](const Entry& each) { return !!each.fault; });
  if (found == entries_.end()) return;
  const std::exception_ptr fault = found->fault;
  entries_.erase(found);
  std::rethrow_exception(fault);
}

void LateErrors::close() {
  {
    const std::scoped_lock hold(mutex_);
    is_closed_ = true;
  }
  if (has_entries_ && own_.can_call()) own_(static_cast<abi::Object*>(this));
}

}  // namespace weft::sycl
