#include "core/shared_pages.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <mutex>
#include <random>
#include <string_view>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/round_up.hpp"
#include "core/allocation.hpp"
#include "core/memory_tools.hpp"

namespace weft::core {
namespace {

constexpr const char* file_name = "weft-shared";

std::size_t length_of(const SharedPages::Name& name) {
  return round_up(name.start + name.bytes, page_bytes());
}

void write_at(int descriptor, const void* bytes, std::size_t count, std::uint64_t offset) {
  if (pwrite(descriptor, bytes, count, static_cast<off_t>(offset)) != static_cast<ssize_t>(count)) {
    fail_with_errno("write", "shared memory");
  }
}

/// Makes room at the end of this process's file. What is given up becomes a hole.
SharedPages::Name make_name(std::size_t start, std::size_t bytes) {
  struct File {
    pid_t owner = getpid();
    Descriptor descriptor = memory_file(file_name);
    std::uint64_t size = 0;
  };
  static std::mutex mutex;
  static File* file = nullptr;

  const std::scoped_lock hold(mutex);
  if (file == nullptr || file->owner != getpid()) {
    file = new File;  // A forked child leaves its parent's alone.
  }
  std::random_device random;
  const SharedPages::Name name{.process = file->owner,
                               .descriptor = file->descriptor.get(),
                               .offset = file->size,
                               .bytes = bytes,
                               .start = start,
                               .token = (std::uint64_t{random()} << 32) | random()};
  file->size += page_bytes() + length_of(name);
  if (ftruncate(name.descriptor, static_cast<off_t>(file->size)) != 0) {
    fail_with_errno("grow", "shared memory");
  }
  write_at(name.descriptor, &name, sizeof name, name.offset);
  return name;
}

bool is_zero(const std::byte* bytes, std::size_t count) {
  return bytes[0] == std::byte{0} && std::memcmp(bytes, bytes + 1, count - 1) == 0;
}

}  // namespace

SharedPages::SharedPages(std::size_t bytes) : name_(make_name(0, bytes)) { map(name_.descriptor); }

SharedPages::SharedPages(std::byte* start, std::size_t bytes)
    : name_(make_name(reinterpret_cast<std::uintptr_t>(start) % page_bytes(), bytes)),
      pages_(start - name_.start),
      is_in_place_(true) {
  const std::size_t length = length_of(name_);
  hide_from_memory_tool({pages_, length});
  const std::size_t step = 64 * page_bytes();
  for (std::size_t done = 0; done < length; done += step) {
    // What was never touched goes on taking no memory.
    if (const std::size_t count = std::min(step, length - done); !is_zero(pages_ + done, count)) {
      write_at(name_.descriptor, pages_ + done, count, name_.offset + page_bytes() + done);
    }
  }
  map(name_.descriptor);
}

SharedPages::SharedPages(const Name& name) : name_(name) {
  const std::string path = fmt::format("/proc/{}/fd/{}", name.process, name.descriptor);
  // The number may by now be another process's, whose files must not be opened.
  std::error_code error;
  const std::string target = std::filesystem::read_symlink(path, error);
  if (!target.starts_with(fmt::format("/memfd:{}", file_name))) {
    fail(Cause::invalid_value,
         "cannot reach the memory of process {}. It must still be running, as the same user and in "
         "the same container",
         name.process);
  }
  const Descriptor file(open(path.c_str(), O_RDWR | O_CLOEXEC));
  if (!file) {
    fail_with_errno("open", path);
  }
  Name stored;
  if (pread(file.get(), &stored, sizeof stored, static_cast<off_t>(name.offset)) != sizeof stored ||
      stored != name) {
    fail(Cause::invalid_value, "process {} has freed what the handle stood for", name.process);
  }
  map(file.get());
}

SharedPages::~SharedPages() {
  const std::size_t length = length_of(name_);
  if (is_in_place_) {
    [[maybe_unused]] const void* const same = mmap(pages_, length, PROT_READ | PROT_WRITE,
                                                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
  } else {
    munmap(pages_, length);
  }
  if (name_.process == getpid()) {
    fallocate(name_.descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
              static_cast<off_t>(name_.offset), static_cast<off_t>(page_bytes() + length));
  }
}

void SharedPages::map(int descriptor) {
  void* const mapping = mmap(pages_, length_of(name_), PROT_READ | PROT_WRITE,
                             MAP_SHARED | (is_in_place_ ? MAP_FIXED : 0), descriptor,
                             static_cast<off_t>(name_.offset + page_bytes()));
  if (mapping == MAP_FAILED) {
    fail_with_errno("map", "shared memory");
  }
  pages_ = static_cast<std::byte*>(mapping);
}

}  // namespace weft::core
