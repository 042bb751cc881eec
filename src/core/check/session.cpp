#include "core/check/session.hpp"

#include <cstdlib>

#include "base/settings.hpp"
#include "core/check/finding_file.hpp"
#include "core/check/host_access.hpp"
#include "core/check/leaks.hpp"
#include "core/observer.hpp"

namespace weft::check {
namespace {

/// A program may have variables and buffers before it has a runtime, and until then it is still
/// free to choose its settings. So config() cannot be called yet.
bool is_announced() {
  return std::getenv("WEFT_CHECK") != nullptr && peek_at_settings().check.any();
}

class Usher final : public core::Observer {
  void on_made(const core::Task& /*task*/) override {
    note_presence();
    shut_host_out_again();
  }
};

/// What this registers is run after the destructors of all libraries, even those still to come.
/// A program that gives up is not expected to tidy up.
[[gnu::destructor]] void await_exit() {
  if (is_on() && config().check.leaks) {
    on_exit([](int status, void*) { status == EXIT_SUCCESS ? report_leaks() : void(); }, nullptr);
  }
}

}  // namespace

std::atomic<bool> switched_on = is_announced();

void start() {
  switched_on = config().check.any();
  if (is_on()) {
    static auto* const usher = new Usher;
    core::Observer::enlist(*usher);
  }
  if (config().check.memory) {
    watch_host_accesses();
  }
}

}  // namespace weft::check
