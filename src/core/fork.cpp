#include "core/fork.hpp"

#include <pthread.h>

#include <mutex>
#include <vector>

namespace weft::core {
namespace {

SpinLock guards_lock;

std::vector<ForkGuard*>& guards() {
  static auto* const list = new std::vector<ForkGuard*>;  // A process may fork while it exits.
  return *list;
}

}  // namespace

std::uint32_t ForkGuard::forks = 0;

ForkGuard::ForkGuard(SpinLock& lock, std::function<void()> in_child)
    : lock_(lock), in_child_(std::move(in_child)) {
  [[maybe_unused]] static const int registered =
      pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
  const std::scoped_lock hold(guards_lock);
  guards().push_back(this);
}

ForkGuard::~ForkGuard() {
  const std::scoped_lock hold(guards_lock);
  std::erase(guards(), this);
}

void ForkGuard::before_fork() {
  guards_lock.lock();
  for (const ForkGuard* guard : guards()) {
    guard->lock_.lock();
  }
}

void ForkGuard::after_fork_in_parent() {
  for (const ForkGuard* guard : guards()) {
    guard->lock_.unlock();
  }
  guards_lock.unlock();
}

void ForkGuard::after_fork_in_child() {
  ++forks;
  for (const ForkGuard* guard : guards()) {
    if (guard->in_child_) {
      guard->in_child_();
    }
  }
  after_fork_in_parent();
}

}  // namespace weft::core
