#pragma once

#include <atomic>
#include <cstdint>
#include <list>

#include "comm/messages/endings.hpp"
#include "comm/operation.hpp"
#include "core/shared_pages.hpp"

namespace weft::comm {

/// One rank's counts of the notified puts that have landed in a window, by source and slot.
///
/// A source on the same node adds to its counts itself, and for any other the polling thread does.
/// They only ever grow, so a notice that comes early is simply there when its wait is.
class Notices {
 public:
  using Count = std::atomic<std::uint64_t>;

  Notices(int ranks, std::uint32_t slots);

  [[nodiscard]] std::uint32_t slots() const { return slots_; }
  [[nodiscard]] const core::SharedPages& pages() const { return pages_; }
  /// The slots of `source`, in a mapping of some rank's pages.
  [[nodiscard]] Count* counts_in(const core::SharedPages& pages, int source) const {
    return reinterpret_cast<Count*>(pages.data()) + (source * stride_);
  }

  void add(int source, std::uint32_t slot);

  /// Takes a notice if there is one that no earlier wait is due.
  bool try_take(int source, std::uint32_t slot, bool may_linger);
  void wait(const OperationPtr& operation, int source, std::uint32_t slot);
  /// If it is still waiting, the operation is the caller's to end.
  static bool withdraw(const Operation& operation);

  /// Fails the waits for that source, now and from now on, that find no notice. No wait is left
  /// once that has been done for `everyone`.
  void end(int source, const std::exception_ptr& reason);

 private:
  class Board;
  using Waits = std::list<OperationPtr>;

  /// What only this rank reads and writes.
  struct Ledger {
    std::uint64_t taken;
    Waits* waits;  ///< Null unless there are any.
  };

  [[nodiscard]] Ledger& ledger_of(int source, std::uint32_t slot) const;

  std::uint32_t slots_;
  std::size_t stride_;  ///< No two sources write to one pair of cache lines.
  std::size_t counts_;
  core::SharedPages pages_;
  Endings endings_;  ///< Under the board's lock, as are the ledgers.
};

}  // namespace weft::comm
