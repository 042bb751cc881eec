#include "core/observer.hpp"

namespace weft::core {

std::atomic<Observer*> Observer::first = nullptr;

void Observer::enlist(Observer& observer) {
  observer.next_ = first;
  while (!first.compare_exchange_weak(observer.next_, &observer)) {
  }
}

bool Observer::ask_each_about_times() {
  for (const Observer* each = first.load(std::memory_order_acquire); each != nullptr;
       each = each->next_) {
    if (each->wants_times()) {
      return true;
    }
  }
  return false;
}

}  // namespace weft::core
