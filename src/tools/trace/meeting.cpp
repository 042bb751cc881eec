#include "tools/trace/meeting.hpp"

#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <thread>

#include "base/file.hpp"
#include "base/hash.hpp"

namespace weft::trace {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// A brief program can end before other ranks have started, or they may not be traced at all.
constexpr auto patience_with_late_ranks = 3s;

constexpr const char* joined = "joined";
constexpr const char* ended = "ended";
constexpr const char* failed = "failed";

/// Held until the descriptor is closed. Some clusters' file systems have no locks, and tallies
/// can mostly do without.
Descriptor lock(const fs::path& folder) {
  Descriptor file(open((folder / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  TEMP_FAILURE_RETRY(flock(file.get(), LOCK_EX));
  return file;
}

}  // namespace

Meeting::Meeting(const fs::path& stem, JobPlace place) : place_(std::move(place)) {
  if (place_.ranks <= 1) {
    place_ = {.rank = 0, .ranks = 1, .job = std::to_string(getpid())};
  }
  const std::string job = content_hash(place_.job).substr(0, 8);
  // An earlier job of the same name may have been killed, and have left its folder.
  for (int attempt = 1; folder_.empty() || !try_to_join(); ++attempt) {
    folder_ = fmt::format("{}-{}-{}", stem.native(), job, attempt);
  }
}

bool Meeting::try_to_join() {
  if (mkdir(folder_.c_str(), 0700) != 0 && errno != EEXIST) {
    fail_with_errno("make the folder", folder_.native());
  }
  const Descriptor held = lock(folder_);
  const fs::path seat = folder_ / fmt::format("rank-{}", place_.rank);
  if (!Descriptor(open(seat.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600))) {
    if (errno != EEXIST) {
      fail_with_errno("write", seat.native());
    }
    return false;
  }
  raise(joined);
  return true;
}

bool Meeting::leave(bool has_failed, const std::function<void(Turn)>& write) {
  const auto deadline = std::chrono::steady_clock::now() + patience_with_late_ranks;
  while (count(joined) < place_.ranks && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(10ms);
  }
  Descriptor held = lock(folder_);
  raise(ended);
  if (count(ended) < count(joined)) {
    if (has_failed && count(failed) == 0) {
      raise(failed);
      write(Turn::early);
    }
    return true;
  }
  write(Turn::last);
  if (count(joined) < place_.ranks) {
    return false;
  }
  held = {};  // NFS cannot remove a file that is open.
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
  return true;
}

void Meeting::raise(const char* tally) const {
  const fs::path path = folder_ / tally;
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
  if (!file) {
    fail_with_errno("write", path.native());
  }
  write_all(file.get(), "+", path.native());
}

/// Opening the file makes NFS ask for its size afresh.
int Meeting::count(const char* tally) const {
  const Descriptor file(open((folder_ / tally).c_str(), O_RDONLY | O_CLOEXEC));
  return file ? static_cast<int>(lseek(file.get(), 0, SEEK_END)) : 0;
}

}  // namespace weft::trace
