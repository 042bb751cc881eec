#include "core/observer.hpp"

namespace weft::core {

std::atomic<Observer*> Observer::first = nullptr;

void Observer::enlist(Observer& observer) {
  observer.next_ = first;
  while (!first.compare_exchange_weak(observer.next_, &observer)) {
  }
}

}  // namespace weft::core
