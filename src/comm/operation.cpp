#include "comm/operation.hpp"

#include "comm/delivery/inbox_scope.hpp"
#include "comm/progress.hpp"
#include "comm/tracing.hpp"
#include "core/task.hpp"

namespace weft::comm {

void Operation::end(const std::exception_ptr& failure, const Status& result) {
  if (InboxScope::is_active()) {
    Progress::later(
        [self = shared_from_this(), failure = failure, result] { self->end(failure, result); });
    return;
  }
  if (is_traced_) [[unlikely]] {
    trace_end(this, failure != nullptr, result);
  }
  result_ = result;
  token_ = {};
  if (failure) {
    spread(failure);
  }
  core::ReadyTasks ready;
  conclude(failure ? core::Outcome::failed : core::Outcome::succeeded, ready);
  Progress::announce();
  ready.start_all();
  if (sequel_) {
    std::exchange(sequel_, nullptr)(failure);
  }
}

Status Operation::result() {
  if (!is_done()) {
    help();
  }
  if (spreading_failure()) {
    std::rethrow_exception(spreading_failure());
  }
  return result_;
}

void Operation::help() {
  const dump::Waiting waiting(listing());
  Progress::wait_until([this] { return is_done(); });
}

}  // namespace weft::comm
