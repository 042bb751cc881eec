// Where findings go: to the folder that `weft check` watches, or else to standard error.

#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <mutex>
#include <random>
#include <unordered_map>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/launcher.hpp"
#include "base/log.hpp"
#include "core/check/finding_file.hpp"
#include "core/fork.hpp"

namespace weft::check {
namespace {

/// It holds no descriptor, since programs close those that they do not know.
class Reporter {
 public:
  /// A forked child starts afresh, with files of its own and a lock that no thread holds.
  static Reporter& instance() {
    static std::atomic<Reporter*> latest = nullptr;
    Reporter* known = latest;
    if (known == nullptr || known->generation_ != core::ForkGuard::generation()) {
      auto fresh = std::make_unique<Reporter>();
      if (latest.compare_exchange_strong(known, fresh.get())) {
        return *fresh.release();
      }
    }
    return *known;
  }

  void note_presence() {
    if (!is_present_.load(std::memory_order_relaxed) && !is_present_.exchange(true) &&
        !config().check_dir.empty()) {
      replace_file(fmt::format("{}.{}{}", stem_, find_job_place().ranks, presence_suffix), "");
    }
  }

  void add(const Finding& finding) {
    const std::scoped_lock hold(mutex_);
    const auto [entry, is_new] = tallies_.try_emplace(key_of(finding));
    Tally& tally = entry->second;
    tally.count += finding.count;
    if (is_new) {
      tally.path = publish(finding);
    } else if (!tally.path.empty()) {
      if (const Descriptor file{open(tally.path.c_str(), O_WRONLY | O_CLOEXEC)}) {
        write_all(file.get(), encode_count(tally.count), tally.path);
      }
    }
  }

 private:
  struct Tally {
    std::uint64_t count = 0;
    std::string path;
  };

  /// Returns the path of its file, if it has one.
  std::string publish(Finding finding) const {
    if (const JobPlace place = find_job_place(); place.is_launched()) {
      finding.rank = place.rank;
    }
    if (!config().check_dir.empty()) {
      const std::string name = fmt::format("{}-{:06}", stem_, tallies_.size());
      try {
        std::string path = name + std::string(finding_suffix);
        replace_file(path, encode(finding));
        return path;
      } catch (const Error& error) {
        tell_user(error.what());
        // This takes neither a descriptor nor a block of the disk, and still fails the run.
        mknod((name + std::string(unrecorded_suffix)).c_str(), S_IFREG | S_IRUSR, 0);
      }
    }
    tell_user(to_text(finding));
    return {};
  }

  static std::uint32_t watch_forks() {
    static auto* const lock = new core::SpinLock;
    [[maybe_unused]] static const auto* const guard = new core::ForkGuard(*lock);
    return core::ForkGuard::generation();
  }

  std::uint32_t generation_ = watch_forks();
  /// A process's id is not enough where machines or containers share the folder.
  std::string stem_ =
      fmt::format("{}/{}-{:x}", config().check_dir, getpid(), std::random_device()());
  std::atomic<bool> is_present_ = false;
  std::mutex mutex_;
  std::unordered_map<std::string, Tally> tallies_;
};

}  // namespace

void note_presence() noexcept try {
  Reporter::instance().note_presence();
} catch (const std::exception& error) {
  tell_user(error.what());
}

void report(const Finding& finding) noexcept try {
  note_presence();
  Reporter::instance().add(finding);
} catch (const std::exception& error) {
  tell_user(error.what());
}

}  // namespace weft::check
