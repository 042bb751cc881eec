#include "runtime/trace/journal.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "base/file.hpp"
#include "base/launcher.hpp"
#include "base/log.hpp"
#include "base/system_file.hpp"

namespace weft::trace {
namespace {

/// The file doubles, by steps between these.
constexpr std::size_t least_step = kibibytes(64).bytes;
constexpr std::size_t largest_step = mebibytes(4).bytes;

/// To pass the system's limit would raise a signal.
std::size_t allowed_of(Size limit) {
  rlimit files{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_FSIZE, &files);
  return std::min<std::size_t>(limit.bytes, files.rlim_cur);
}

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size());
  return std::string(text_in(name));
}

JournalHeader describe_process() {
  const JobPlace place = find_job_place();
  const std::chrono::nanoseconds wall = std::chrono::system_clock::now().time_since_epoch();
  JournalHeader header{.wall_clock_ahead = wall.count() - now(),
                       .process = getpid(),
                       .rank = place.rank,
                       .ranks = place.ranks};
  store_text(boot_identity(), header.boot);
  store_text(host_name(), header.host);
  store_text(program_invocation_short_name, header.program);
  return header;
}

}  // namespace

std::string boot_identity() {
  const std::string identity = read_if_present("/proc/sys/kernel/random/boot_id");
  return (identity.empty() ? host_name() : identity).substr(0, sizeof(JournalHeader::boot));
}

Journal::Journal(const std::string& folder, Size limit) : limit_(allowed_of(limit)) {
  try {
    create(folder);
  } catch (const std::exception& error) {
    tell_user(fmt::format("this process is not traced: {}", error.what()));
    if (!path_.empty()) {
      unlink(path_.c_str());
    }
  }
}

Journal::~Journal() {
  if (start_ != nullptr) {
    munmap(start_, limit_);
  }
}

void Journal::create(const std::string& folder) {
  std::string path = fmt::format("{}/{}-XXXXXX{}", folder, getpid(), journal_suffix);
  const Descriptor file(mkostemps(path.data(), journal_suffix.size(), O_CLOEXEC));
  if (!file) {
    fail_with_errno("make a file in", folder);
  }
  path_ = path;
  capacity_ = std::min(least_step, limit_);
  errno = limit_ < sizeof(JournalHeader) ? EFBIG : posix_fallocate(file.get(), 0, capacity_);
  if (errno != 0) {
    fail_with_errno("write", path_);
  }
  void* const start = mmap(nullptr, limit_, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
  if (start == MAP_FAILED) {
    fail_with_errno("map WEFT_TRACE_LIMIT bytes of", path_);
  }
  new (start) JournalHeader(describe_process());
  start_ = static_cast<std::byte*>(start);
}

void Journal::append(const Event& event, std::int32_t thread) noexcept {
  if (start_ == nullptr) {
    return;
  }
  const std::span<const std::byte> facts = std::visit(
      []<class T>(const T& each) {
        return std::as_bytes(std::span(&each, std::is_empty_v<T> ? 0 : 1));
      },
      event.facts);
  const std::string_view name = event.name.substr(0, most_name_bytes);
  const std::size_t bytes =
      (sizeof(RecordHead) + facts.size() + name.size() + record_alignment - 1) &
      ~(record_alignment - 1);
  const std::size_t offset = used_.fetch_add(bytes, std::memory_order_relaxed);
  if (offset + bytes > capacity_.load(std::memory_order_acquire) && !grow_to(offset + bytes)) {
    std::atomic_ref(header().dropped_events).fetch_add(1, std::memory_order_relaxed);
    return;
  }
  auto* const head = reinterpret_cast<RecordHead*>(start_ + offset);
  head->bytes = bytes;
  std::atomic_signal_fence(std::memory_order_release);
  head->thread = thread;
  head->time = event.time;
  std::byte* const text = std::ranges::copy(facts, start_ + offset + sizeof(RecordHead)).out;
  std::ranges::copy(std::as_bytes(std::span(name)), text);
  std::atomic_ref(head->type).store(event.facts.index() + 1, std::memory_order_release);
}

/// The room is allocated, and not just promised: a store to a page that a full disk cannot take
/// would kill the program.
bool Journal::grow_to(std::size_t bytes) noexcept {
  if (is_full_) {
    return false;
  }
  const std::scoped_lock hold(growth_);
  const std::size_t old = capacity_;
  if (bytes <= old) {
    return true;
  }
  if (is_full_ || bytes > limit_) {
    is_full_ = true;
    return false;
  }
  const std::size_t wanted = std::min(bytes + std::min(old, largest_step), limit_);
  const Descriptor file(open(path_.c_str(), O_RDWR | O_CLOEXEC));
  int error = file ? EINTR : errno;
  while (file && error == EINTR) {
    error = posix_fallocate(file.get(), old, wanted - old);
  }
  if (error != 0) {
    header().error = error;
    is_full_ = true;
    return false;
  }
  capacity_ = wanted;
  // The file keeps what these pages hold, and they no longer count as the program's memory.
  madvise(start_, old, MADV_DONTNEED);
  return true;
}

/// NFS sends a file's changed pages when a descriptor of it is closed.
void Journal::publish() const noexcept {
  const Descriptor file(open(path_.c_str(), O_WRONLY | O_CLOEXEC));
}

}  // namespace weft::trace
