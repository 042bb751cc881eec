#include "comm/windows/notices.hpp"

#include <algorithm>
#include <mutex>

#include "comm/progress.hpp"
#include "comm/shm/doorbell.hpp"
#include "comm/tuning.hpp"

namespace weft::comm {
namespace {

bool grows_soon(const Notices::Count& count, std::uint64_t past) {
  constexpr int looks_between_clock_reads = 64;
  for (const auto end = Clock::now() + tuning::notice_patience; Clock::now() < end;) {
    for (int looks = 0; looks < looks_between_clock_reads; ++looks) {
      if (count.load(std::memory_order_relaxed) > past) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

/// The waits of all windows. No transport hears of a notice that a neighbour stores, so they are
/// polled.
class Notices::Board final : public Source {
 public:
  /// The waits for one count, oldest first.
  struct Line {
    const Notices* owner;
    int source;
    const Count* count;
    Ledger* ledger;
    Waits waits;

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

  /// These three need the lock.
  void add(Line line, const OperationPtr& operation) {
    Ledger& ledger = *line.ledger;
    if (ledger.waits == nullptr) {
      ledger.waits = &lines_.emplace_back(std::move(line)).waits;
    }
    ledger.waits->push_back(operation);
    has_waits_.store(true, std::memory_order_relaxed);
  }

  /// `choose(line)` may take waits from each.
  void sift(const auto& choose) {
    for (auto line = lines_.begin(); line != lines_.end();) {
      choose(*line);
      if (line->waits.empty()) {
        line->ledger->waits = nullptr;
        line = lines_.erase(line);
      } else {
        ++line;
      }
    }
    has_waits_.store(!lines_.empty(), std::memory_order_relaxed);
  }

  Waits take_due_waits() {
    Waits answered;
    sift([&](Line& line) {
      for (; !line.waits.empty() && line.is_due(); ++line.ledger->taken) {
        answered.splice(answered.end(), line.waits, line.waits.begin());
      }
    });
    return answered;
  }

  bool poll() override {
    if (!has_waits_.load(std::memory_order_relaxed)) {
      return false;
    }
    std::unique_lock hold(lock);
    const Waits answered = take_due_waits();
    hold.unlock();
    for (const OperationPtr& operation : answered) {
      operation->succeed();
    }
    return !answered.empty();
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
  [[nodiscard]] bool has_due_wait() const { return std::ranges::any_of(lines_, &Line::is_due); }

  std::list<Line> lines_;
  std::atomic<bool> has_waits_ = false;
};

// The ledgers follow the counts. Of either, only the pages that are used take memory.
Notices::Notices(int ranks, std::uint32_t slots)
    : slots_(slots),
      stride_((std::max(slots, 1U) + 15) / 16 * 16),
      counts_(ranks * stride_),
      pages_(counts_ * (sizeof(Count) + sizeof(Ledger))) {}

Notices::Ledger& Notices::ledger_of(int source, std::uint32_t slot) const {
  return reinterpret_cast<Ledger*>(counts_in(pages_, 0) + counts_)[(source * stride_) + slot];
}

void Notices::add(int source, std::uint32_t slot) {
  ++counts_in(pages_, source)[slot];
  Progress::stir();
}

bool Notices::try_take(int source, std::uint32_t slot, bool may_linger) {
  const Count& count = counts_in(pages_, source)[slot];
  Ledger& ledger = ledger_of(source, slot);
  while (true) {
    std::unique_lock hold(Board::instance().lock);
    if (ledger.waits != nullptr) {
      return false;
    }
    const std::uint64_t taken = ledger.taken;
    if (count > taken) {
      ++ledger.taken;
      return true;
    }
    hold.unlock();
    if (!may_linger || !grows_soon(count, taken)) {
      return false;
    }
  }
}

void Notices::wait(const OperationPtr& operation, int source, std::uint32_t slot) {
  Board& board = Board::instance();
  Board::Line line{this, source, counts_in(pages_, source) + slot, &ledger_of(source, slot)};
  std::unique_lock hold(board.lock);
  if (line.ledger->waits == nullptr && line.is_due()) {
    ++line.ledger->taken;
    hold.unlock();
    operation->succeed();
  } else if (const std::exception_ptr ending = endings_.of(source)) {
    hold.unlock();
    operation->end(ending);
  } else {
    board.add(std::move(line), operation);
    hold.unlock();
    Progress::stir();
  }
}

bool Notices::withdraw(const Operation& operation) {
  Board& board = Board::instance();
  Waits withdrawn;
  const std::scoped_lock hold(board.lock);
  board.sift([&](Board::Line& line) {
    const auto found = std::ranges::find(line.waits, &operation, &OperationPtr::get);
    if (found != line.waits.end()) {
      withdrawn.splice(withdrawn.end(), line.waits, found);
    }
  });
  return !withdrawn.empty();
}

void Notices::end(int source, const std::exception_ptr& reason) {
  Board& board = Board::instance();
  Waits hopeless;
  std::unique_lock hold(board.lock);
  endings_.add(source, reason);
  const Waits answered = board.take_due_waits();
  board.sift([&](Board::Line& line) {
    if (line.owner == this && (source == everyone || source == line.source)) {
      hopeless.splice(hopeless.end(), line.waits);
    }
  });
  hold.unlock();
  for (const OperationPtr& operation : answered) {
    operation->succeed();
  }
  for (const OperationPtr& operation : hopeless) {
    operation->end(reason);
  }
}

}  // namespace weft::comm
