#pragma once

#include <atomic>
#include <exception>
#include <memory>
#include <utility>
#include <weft/comm/types.hpp>

#include "comm/tally.hpp"
#include "core/event.hpp"

namespace weft::comm {

/// What follows a step that ends later, or before its call returns. It is called once, with null or
/// with the step's failure.
using Sequel = Function<const std::exception_ptr&>;

/// Keeps `object` until the sequel has run.
template <class T>
Sequel keeping(T object, Sequel sequel) {
  return [object = std::move(object),
          sequel = std::move(sequel)](const std::exception_ptr& failure) { sequel(failure); };
}

class Operation;
using OperationPtr = std::shared_ptr<Operation>;

/// The end of a send, a receive or the like, as an event that commands can follow. Whoever holds a
/// pending one ends it once, with no lock held.
class Operation final : public core::Event, public std::enable_shared_from_this<Operation> {
 public:
  Operation() : Event(core::Status::running) {}

  /// True for the first of those who would start the operation, cancel it or drop it.
  bool claim() { return !is_claimed_.exchange(true); }
  /// Between its claim and this, an operation that is starting can be found nowhere.
  void note_start() { has_started_.store(true, std::memory_order_release); }
  [[nodiscard]] bool has_started() const { return has_started_ || is_done(); }

  /// These three are only for an operation that has not started. It keeps the token until it ends.
  void then(Sequel sequel) { sequel_ = std::move(sequel); }
  void keep(Tally::Token token) { token_ = std::move(token); }
  void trace_its_end() { is_traced_ = true; }

  void end(const std::exception_ptr& failure, const Status& result = {});
  void succeed(const Status& result = {}) { end(nullptr, result); }
  /// Ends the operation as the step does to which it is given.
  Sequel ending() {
    return [self = shared_from_this()](const std::exception_ptr& failure) { self->end(failure); };
  }

  /// Waits, and throws the failure if there is one.
  Status result();

 private:
  void help() override;

  Sequel sequel_;
  Tally::Token token_;
  Status result_;
  std::atomic<bool> is_claimed_ = false;
  std::atomic<bool> has_started_ = false;
  bool is_traced_ = false;
};

}  // namespace weft::comm
