#include "tools/trace/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "base/demangle.hpp"
#include "base/units.hpp"

namespace weft::trace {
namespace {

constexpr std::size_t most_rows = 8;  ///< Of one kind.
constexpr std::size_t name_width = 40;
constexpr std::string_view unfinished = "unfinished";
constexpr std::string_view cache_hit = "cache hit";

/// Safe for a terminal, and padded to the column.
std::string fit_name(std::string_view symbol) {
  std::string name;
  std::size_t width = 0;
  for (const unsigned char byte : demangle(symbol)) {
    const bool continues_a_letter = (byte & 0xc0) == 0x80;
    if (!continues_a_letter && ++width == name_width) {
      return name + '~';
    }
    name += byte < ' ' || byte == 0x7f ? '?' : static_cast<char>(byte);
  }
  return name.append(name_width - width, ' ');
}

void add_line(std::string& table, std::string_view category, std::string_view name,
              const auto&... figures) {
  table += fmt::format("\n  {:<10} {} {:>8} {:>9} {:>9} {:>9} {:>10}", category, fit_name(name),
                       figures...);
  table.erase(table.find_last_not_of(' ') + 1);
}

}  // namespace

Summary::Row& Summary::Row::operator+=(const Row& other) {
  count += other.count;
  total += other.total;
  longest = std::max(longest, other.longest);
  bytes += other.bytes;
  return *this;
}

void Summary::add(const Slice& slice) {
  const auto* const built = slice.as<Built>();
  const bool is_cache_hit = built != nullptr && built->origin == Built::Origin::cache;
  Rows& rows = categories_[!slice.ending  ? unfinished
                           : is_cache_hit ? cache_hit
                                          : slice.category()];
  auto row = rows.find(slice.name);
  if (row == rows.end()) {
    row = rows.emplace(slice.name, Row{}).first;
  }
  const Time time = slice.end - slice.start;
  row->second += {1, static_cast<double>(time), time, slice.bytes()};
}

std::string Summary::table() const {
  using Kind = CommandQueued::Kind;
  std::string table;
  add_line(table, "Kind", "Name", "Count", "Total", "Mean", "Longest", "Bytes");
  for (const std::string_view category : std::initializer_list<std::string_view>{
           "build", cache_hit, word_for(Kind::kernel), word_for(Kind::library),
           word_for(Kind::copy), word_for(Kind::fill), word_for(Kind::migration),
           word_for(Kind::hint), word_for(Kind::host), "message", "call", unfinished}) {
    if (const auto rows = categories_.find(category); rows != categories_.end()) {
      list(table, category, rows->second);
    }
  }
  return table;
}

void Summary::list(std::string& table, std::string_view category, const Rows& rows) {
  std::vector<std::pair<std::string, Row>> sorted(rows.begin(), rows.end());
  std::ranges::sort(sorted, std::greater(), [](const auto& each) { return each.second.total; });
  if (sorted.size() > most_rows) {
    auto& [name, others] = sorted[most_rows - 1];
    for (const auto& each : std::span(sorted).subspan(most_rows)) {
      others += each.second;
    }
    name = fmt::format("({} others)", sorted.size() - most_rows + 1);
    sorted.resize(most_rows);
  }
  for (const auto& [name, row] : sorted) {
    add_line(table, category, name, row.count, show_time(row.total),
             show_time(row.total / row.count), show_time(row.longest),
             row.bytes > 0 ? to_string(Size{row.bytes}) : "");
  }
}

std::string show_time(double nanoseconds) {
  constexpr std::array units{"ns", "us", "ms", "s"};
  std::size_t unit = 0;
  double value = nanoseconds;
  for (; value >= 999.5 && unit + 1 < units.size(); ++unit) {
    value /= 1000;
  }
  const int decimals = unit == 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
  return fmt::format("{:.{}f} {}", value, decimals, units.at(unit));
}

}  // namespace weft::trace
