#include "comm/windows/notices.hpp"

#include <algorithm>
#include <mutex>
#include <vector>

#include "comm/progress.hpp"
#include "comm/shm/doorbell.hpp"

namespace weft::comm {

/// The waits of all windows. No transport hears of a notice that a neighbour stores, so they are
/// polled.
class Notices::Board final : public Source {
 public:
  struct Wait {
    OperationPtr operation;
    const Notices* owner;
    int source;
    const Count* count;
    Ledger* ledger;

    [[nodiscard]] bool is_due() const { return *count > ledger->taken; }
  };

  static Board& instance() {
    static const auto* const board = [] {
      const auto* const made = new std::shared_ptr(std::make_shared<Board>());
      Progress::add(*made);
      return made;
    }();
    return **board;
  }

  core::SpinLock lock;

  /// These two need the lock.
  void add(Wait wait) {
    ++wait.ledger->waiting;
    waits_.push_back(std::move(wait));
    has_waits_.store(true, std::memory_order_relaxed);
  }

  /// Oldest first, `choose(wait)` may take the operation of each, which is then no longer a wait.
  void sift(const auto& choose) {
    std::erase_if(waits_, [&](Wait& wait) {
      choose(wait);
      wait.ledger->waiting -= wait.operation ? 0 : 1;
      return !wait.operation;
    });
    has_waits_.store(!waits_.empty(), std::memory_order_relaxed);
  }

  bool poll() override {
    if (!has_waits_.load(std::memory_order_relaxed)) {
      return false;
    }
    {
      const std::scoped_lock hold(lock);
      if (!has_due_wait()) {
        return false;
      }
      take_due_waits(answered_);
    }
    for (const OperationPtr& operation : answered_) {
      operation->succeed();
    }
    answered_.clear();
    return true;
  }

  /// Needs the lock.
  void take_due_waits(std::vector<OperationPtr>& answered) {
    // A notice that comes during the pass must not go to a later wait than the one passed over.
    for (const Wait& wait : waits_) {
      wait.ledger->seen = *wait.count;
    }
    sift([&](Wait& wait) {
      if (wait.ledger->seen > wait.ledger->taken) {
        ++wait.ledger->taken;
        answered.push_back(std::move(wait.operation));
      }
    });
  }

  Rest prepare_to_rest() override {
    if (!has_waits_) {
      return {};
    }
    const int descriptor = shm::Doorbell::own().listen();
    const std::scoped_lock hold(lock);
    return {descriptor, has_due_wait() ? Clock::duration::zero() : Clock::duration::max()};
  }

 private:
  [[nodiscard]] bool has_due_wait() const { return std::ranges::any_of(waits_, &Wait::is_due); }

  std::vector<Wait> waits_;
  std::atomic<bool> has_waits_ = false;
  std::vector<OperationPtr> answered_;  ///< The polling thread's.
};

// The ledgers follow the counts. Of either, only the pages that are used take memory.
Notices::Notices(int ranks, std::uint32_t slots)
    : slots_(slots),
      stride_((slots + 15) / 16 * 16),
      counts_(ranks * stride_),
      pages_(counts_ * (sizeof(Count) + sizeof(Ledger))) {}

Notices::Ledger& Notices::ledger_of(int source, std::uint32_t slot) const {
  return reinterpret_cast<Ledger*>(counts_in(pages_, 0) + counts_)[(source * stride_) + slot];
}

void Notices::add(int source, std::uint32_t slot) {
  ++counts_in(pages_, source)[slot];
  Progress::stir();
}

bool Notices::try_take(int source, std::uint32_t slot) {
  Ledger& ledger = ledger_of(source, slot);
  const std::scoped_lock hold(Board::instance().lock);
  const bool is_there = ledger.waiting == 0 && counts_in(pages_, source)[slot] > ledger.taken;
  ledger.taken += is_there ? 1 : 0;
  return is_there;
}

void Notices::wait(const OperationPtr& operation, int source, std::uint32_t slot) {
  Board& board = Board::instance();
  Board::Wait wait{operation, this, source, counts_in(pages_, source) + slot,
                   &ledger_of(source, slot)};
  std::unique_lock hold(board.lock);
  if (wait.ledger->waiting == 0 && wait.is_due()) {
    ++wait.ledger->taken;
    hold.unlock();
    operation->succeed();
  } else if (const std::exception_ptr ending = endings_.of(source)) {
    hold.unlock();
    operation->end(ending);
  } else {
    board.add(std::move(wait));
    hold.unlock();
    Progress::stir();
  }
}

bool Notices::withdraw(const Operation& operation) {
  Board& board = Board::instance();
  OperationPtr withdrawn;
  const std::scoped_lock hold(board.lock);
  board.sift([&](Board::Wait& wait) {
    if (wait.operation.get() == &operation) {
      withdrawn = std::move(wait.operation);
    }
  });
  return withdrawn != nullptr;
}

void Notices::end(int source, const std::exception_ptr& reason) {
  Board& board = Board::instance();
  std::vector<OperationPtr> answered;
  std::vector<OperationPtr> hopeless;
  {
    const std::scoped_lock hold(board.lock);
    endings_.add(source, reason);
    board.take_due_waits(answered);
    board.sift([&](Board::Wait& wait) {
      if (wait.owner == this && (source == everyone || source == wait.source)) {
        hopeless.push_back(std::move(wait.operation));
      }
    });
  }
  for (const OperationPtr& operation : answered) {
    operation->succeed();
  }
  for (const OperationPtr& operation : hopeless) {
    operation->end(reason);
  }
}

}  // namespace weft::comm
