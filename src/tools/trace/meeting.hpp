#pragma once

#include <filesystem>
#include <functional>

#include "base/launcher.hpp"

namespace weft::trace {

/// The folder into which a program records. Where a launcher starts one `weft trace` for each rank,
/// they all find the same, and agree through it which of them writes the timeline.
class Meeting {
 public:
  /// The folder's path starts with `stem`.
  Meeting(const std::filesystem::path& stem, JobPlace place);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

  enum class Turn : std::uint8_t {
    early,  ///< This rank has failed, so the launcher may kill the rest before they can write.
    last,
  };

  /// After this rank's program has ended. Calls `write` if it is this rank's turn, and removes the
  /// folder once the last call has returned. Returns false if ranks that never came keep it there.
  bool leave(bool has_failed, const std::function<void(Turn)>& write);

 private:
  bool try_to_join();
  /// A tally is a file with a byte for each time that it was raised.
  void raise(const char* tally) const;
  [[nodiscard]] int count(const char* tally) const;

  JobPlace place_;
  std::filesystem::path folder_;
};

}  // namespace weft::trace
