#include "core/check/ledger.hpp"

#include <algorithm>
#include <mutex>

namespace weft::check {

Ledger& Ledger::instance() {
  static auto* const ledger = new Ledger;  // Static destructors free memory too.
  return *ledger;
}

std::shared_ptr<Entry> Ledger::find(const void* address) const {
  std::shared_ptr<Entry> entry = find_guarded(address);
  return entry ? entry : find_loan(address);
}

std::shared_ptr<Entry> Ledger::find_guarded(const void* address) const {
  const std::shared_lock hold(mutex_);
  const auto next = guarded_.upper_bound(address);
  if (next == guarded_.begin()) {
    return nullptr;
  }
  const std::shared_ptr<Entry>& entry = std::prev(next)->second;
  return address < std::to_address(entry->territory.end()) ? entry : nullptr;
}

/// Of several that overlap, the largest.
std::shared_ptr<Entry> Ledger::find_loan(const void* address) const {
  const std::shared_lock hold(mutex_);
  std::shared_ptr<Entry> best;
  for (auto loan = std::make_reverse_iterator(loans_.upper_bound(address)); loan != loans_.rend();
       ++loan) {
    const Entry& entry = *loan->second;
    if (static_cast<std::size_t>(entry.offset_of(address)) >= largest_loan_) {
      break;
    }
    if (entry.holds(address) && (!best || entry.memory.size() > best->memory.size())) {
      best = loan->second;
    }
  }
  return best;
}

std::vector<std::shared_ptr<Entry>> Ledger::all_guarded() const {
  const std::shared_lock hold(mutex_);
  std::vector<std::shared_ptr<Entry>> all;
  all.reserve(guarded_.size());
  for (const auto& [start, entry] : guarded_) {
    all.push_back(entry);
  }
  return all;
}

void Ledger::add(std::shared_ptr<Entry> entry) {
  const void* const start = entry->territory.data();
  const std::scoped_lock hold(mutex_);
  guarded_.emplace(start, std::move(entry));
}

void Ledger::remove(const Entry& entry) {
  const std::scoped_lock hold(mutex_);
  guarded_.erase(entry.territory.data());
}

void Ledger::lend(const void* lender, std::span<std::byte> memory,
                  std::shared_ptr<History> history) {
  const auto entry = std::make_shared<Entry>();
  entry->memory = memory;
  entry->history = std::move(history);
  const std::scoped_lock hold(mutex_);
  largest_loan_ = std::max(largest_loan_, memory.size());
  loans_by_lender_.emplace(lender, loans_.emplace(memory.data(), entry));
}

void Ledger::recall(const void* lender) {
  const std::scoped_lock hold(mutex_);
  const auto [first, last] = loans_by_lender_.equal_range(lender);
  std::for_each(first, last, [this](const auto& loan) { loans_.erase(loan.second); });
  loans_by_lender_.erase(first, last);
}

}  // namespace weft::check
