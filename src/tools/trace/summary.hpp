#pragma once

#include <map>
#include <string>
#include <string_view>

#include "tools/trace/slices.hpp"

namespace weft::trace {

/// The table of where the time went.
class Summary {
 public:
  void add(const Slice& slice);

  /// Each kind's longest rows, and then what had not finished.
  [[nodiscard]] std::string table() const;

 private:
  struct Row {
    std::uint64_t count = 0;
    double total = 0;
    Time longest = 0;
    std::uint64_t bytes = 0;

    Row& operator+=(const Row& other);
  };
  using Rows = std::map<std::string, Row, std::less<>>;

  static void list(std::string& table, std::string_view category, const Rows& rows);

  std::map<std::string_view, Rows> categories_;
};

/// To three digits: "85.0 us", "1.20 s".
std::string show_time(double nanoseconds);

}  // namespace weft::trace
