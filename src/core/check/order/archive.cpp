#include "core/check/order/archive.hpp"

namespace weft::check {
namespace {

/// These stay whatever their size.
constexpr Past::Number fewest_kept = 4;

}  // namespace

Archive::Records Archive::rivals_of(const Record& record, Past past) const {
  Records rivals;
  past.advance_to(last_);
  past.for_each_missing([&](Past::Number number) {
    if (const auto& other = ring_[number % Past::window]; other && other->is_near(record)) {
      rivals.push_back(other);
    }
  });
  return rivals;
}

Past::Number Archive::add(std::shared_ptr<const Record> record, const Past& past,
                          Records& dropped) {
  // Whatever clashes with an earlier turn of a loop clashes with this one too.
  if (const auto twin = latest_by_hash_.find(record->hash());
      twin != latest_by_hash_.end() && past.includes(twin->second) &&
      record->touches_the_same_as(*ring_[twin->second % Past::window])) {
    drop(twin->second, dropped);
  }
  ++last_;
  bytes_ += record->bytes();
  while (last_ - first_ >= Past::window || (bytes_ > most_bytes && last_ - first_ >= fewest_kept)) {
    drop(first_++, dropped);
  }
  latest_by_hash_[record->hash()] = last_;
  ring_[last_ % Past::window] = std::move(record);
  return last_;
}

void Archive::forget(const Past& past, Records& dropped) {
  while (first_ <= last_ && past.includes(first_)) {
    drop(first_++, dropped);
  }
}

void Archive::drop(Past::Number number, Records& dropped) {
  std::shared_ptr<const Record>& record = ring_[number % Past::window];
  if (!record) {
    return;
  }
  bytes_ -= record->bytes();
  if (const auto latest = latest_by_hash_.find(record->hash());
      latest != latest_by_hash_.end() && latest->second == number) {
    latest_by_hash_.erase(latest);
  }
  dropped.push_back(std::move(record));
}

}  // namespace weft::check
