#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/check/order/footprint.hpp"
#include "core/sync.hpp"

namespace weft::check {

/// All that one command has touched, in a form that is quick to compare. It never changes.
class Record {
 public:
  struct Origin {
    std::string queue;
    bool is_in_graph = false;
    core::Clock::time_point enqueued;
  };

  Record(Footprint&& footprint, Origin origin);

  [[nodiscard]] bool is_empty() const { return reads_.empty() && writes_.empty(); }
  /// About what it takes of the heap.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] std::uint64_t hash() const { return hash_; }
  [[nodiscard]] bool touches_the_same_as(const Record& other) const;

  /// False if they surely do not clash.
  [[nodiscard]] bool is_near(const Record& other) const;
  /// The fault of two commands that have no order, if they share a byte that either writes.
  [[nodiscard]] std::optional<Finding> clash_with(const Record& other) const;

 private:
  using Page = Footprint::Page;
  using Pages = std::vector<Page>;  ///< By address.

  /// Of whole pages.
  struct Hull {
    std::uintptr_t first = UINTPTR_MAX;
    std::uintptr_t last = 0;

    [[nodiscard]] bool meets(const Hull& other) const {
      return first <= other.last && other.first <= last;
    }
  };

  static std::uintptr_t start_of(const Page& page) { return page.key / 2 * ByteSet::page_bytes; }
  static Hull hull_of(const Pages& pages);

  // In these, `earlier` is the one that was enqueued first.
  [[nodiscard]] std::optional<Finding> clash_in(const Pages& ours, const Record& earlier,
                                                const Pages& theirs) const;
  [[nodiscard]] std::optional<Finding> clash_in(const Page& ours, const Record& earlier,
                                                const Page& theirs) const;
  /// Who is likeliest to have touched the byte at `offset`.
  [[nodiscard]] Deed deed_at(const Page& page, unsigned offset) const;
  [[nodiscard]] std::string place() const;

  Origin origin_;
  Pages reads_;
  Pages writes_;
  Hull read_hull_;
  Hull write_hull_;
  std::vector<Footprint::Teller> tellers_;
  std::size_t bytes_ = 0;
  std::uint64_t hash_ = 0;
};

}  // namespace weft::check
