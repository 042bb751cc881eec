#include "gather_scatter/local/threads.hpp"

#include <algorithm>

#include "comm/delivery/staging.hpp"
#include "comm/error.hpp"
#include "core/task.hpp"
#include "gather_scatter/tuning.hpp"
#include "runtime/runtime.hpp"

namespace weft::gs {
namespace {

/// Null unless there is one with several threads.
core::Device* threaded_cpu() {
  static core::Device* const cpu = [] {
    const auto devices = runtime::Runtime::instance().devices();
    const auto found = std::ranges::find(devices, core::DeviceKind::cpu, &core::Device::kind);
    return found != devices.end() && (*found)->limits().compute_units > 1 ? found->get() : nullptr;
  }();
  return cpu;
}

}  // namespace

bool is_worth_sharing(std::chrono::nanoseconds time) {
  return time >= tuning::least_shared_work && threaded_cpu() != nullptr;
}

void share_out(core::Sweep sweep, std::thread::id waiter, comm::Sequel sequel) {
  if (waiter != std::this_thread::get_id() || comm::Progress::is_polling()) {
    comm::run_on(*threaded_cpu(), std::move(sweep), std::move(sequel));
    return;
  }
  const auto task = std::make_shared<core::Task>(*threaded_cpu(), std::move(sweep));
  core::Task::release(task, core::Urgency::awaited);
  sequel(task->wait() == core::Outcome::succeeded
             ? nullptr
             : comm::failure(comm::Fault::system, comm::any_source,
                             "a thread has failed in its part of a gather-scatter"));
}

}  // namespace weft::gs
