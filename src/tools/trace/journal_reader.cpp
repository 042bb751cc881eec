#include "tools/trace/journal_reader.hpp"

namespace weft::trace {
namespace {

/// These leave room to add and subtract a few times. A node may be up for 9 years.
constexpr Time latest_time = Time{1} << 58;
constexpr Time latest_wall_time = Time{1} << 62;

bool is_plausible(Time time) { return time >= 0 && time <= latest_time; }

template <class T>
std::optional<T> take_from(std::string_view& bytes) {
  T value;
  if constexpr (!std::is_empty_v<T>) {
    if (bytes.size() < sizeof value) {
      return std::nullopt;
    }
    bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&value), sizeof value));
  }
  return value;
}

template <std::size_t Index = 0>
std::optional<Facts> take_facts(std::size_t index, std::string_view& bytes) {
  if constexpr (Index == std::variant_size_v<Facts>) {
    return std::nullopt;
  } else if (index == Index) {
    return take_from<std::variant_alternative_t<Index, Facts>>(bytes);
  } else {
    return take_facts<Index + 1>(index, bytes);
  }
}

bool has_plausible_times(const Event& event) {
  const auto* const built = std::get_if<Built>(&event.facts);
  return is_plausible(event.time) && (built == nullptr || is_plausible(built->start));
}

}  // namespace

std::optional<JournalHeader> read_header(std::string_view bytes) {
  const auto header = take_from<JournalHeader>(bytes);
  const bool is_sound = header && header->format == JournalHeader::current_format &&
                        header->wall_clock_ahead >= -latest_time &&
                        header->wall_clock_ahead <= latest_wall_time;
  return is_sound ? header : std::nullopt;
}

bool read_events(std::string_view bytes,
                 const std::function<void(const Event& event, std::int32_t thread)>& take) {
  take_from<JournalHeader>(bytes);
  for (std::string_view rest = bytes; const auto head = take_from<RecordHead>(rest); rest = bytes) {
    if (head->bytes == 0) {
      bytes.remove_prefix(record_alignment);
      continue;
    }
    if (head->bytes < sizeof(RecordHead) || head->bytes > bytes.size()) {
      return false;
    }
    bytes.remove_prefix(head->bytes);
    if (head->type == 0) {
      continue;
    }
    rest = rest.substr(0, head->bytes - sizeof(RecordHead));
    const std::optional<Facts> facts = take_facts(head->type - 1, rest);
    if (!facts) {
      return false;
    }
    const Event event{head->time, *facts, text_in(rest)};
    if (!has_plausible_times(event)) {
      return false;
    }
    take(event, head->thread);
  }
  return true;
}

}  // namespace weft::trace
