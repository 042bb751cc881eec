#pragma once

#include <sys/types.h>

#include <map>
#include <string>
#include <vector>

#include "core/dump/listing.hpp"
#include "core/sync.hpp"

namespace weft::dump {

/// All that the dump says of one object. It is a copy, so printing needs none of the locks that a
/// program which hangs may be holding.
struct Note {
  Kind kind{};
  std::uint64_t bytes = 0;
  std::string name;
  core::Clock::time_point since;  ///< When it was made, or began to run.
  pid_t thread = 0;               ///< Of a wait.

  // The rest are for events and waits, and name other notes by their numbers.
  std::uint64_t queue = 0;
  std::vector<std::uint64_t> after;
  bool is_running = false;
  bool is_done = false;
};

/// By number, and so in the order of their making.
using Notes = std::map<std::uint64_t, Note>;

/// The lines of a dump, of which there are never more than a few hundred.
std::vector<std::string> describe(const Notes& notes, core::Clock::time_point now);

}  // namespace weft::dump
