#include "core/poller.hpp"

namespace weft::core {

std::atomic<Poller*> Poller::installed = nullptr;

void Poller::poll_in_passing() {
  Poller* const poller = current();
  if (poller != nullptr && (poller->has_pending_work() || poller->needs_this_thread())) {
    poller->poll();
  }
}

}  // namespace weft::core
