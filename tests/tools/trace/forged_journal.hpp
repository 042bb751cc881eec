#pragma once

#include <string>

#include "runtime/trace/journal_format.hpp"

namespace weft::trace {

/// The bytes of a journal, as if from any process of any node.
class ForgedJournal {
 public:
  ForgedJournal(int rank, std::string_view node, Time wall_clock_ahead) {
    JournalHeader header{.wall_clock_ahead = wall_clock_ahead, .rank = rank, .ranks = 2};
    store_text(node, header.boot);
    append(header);
  }

  template <class T>
  void add(Time time, const T& facts, std::string name = {}) {
    name.resize(name.size() + (-name.size() % record_alignment));
    const std::size_t fact_bytes = std::is_empty_v<T> ? 0 : sizeof facts;
    append(RecordHead{static_cast<std::uint16_t>(sizeof(RecordHead) + fact_bytes + name.size()),
                      static_cast<std::uint16_t>(Facts(facts).index() + 1), 1, time});
    append(facts, fact_bytes);
    bytes += name;
  }

  template <class T>
  void append(const T& value, std::size_t size = sizeof(T)) {
    bytes.append(reinterpret_cast<const char*>(&value), size);
  }

  std::string bytes;
};

}  // namespace weft::trace
