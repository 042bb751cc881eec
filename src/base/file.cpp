#include "base/file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <system_error>

#include "base/error.hpp"
#include "base/output_file.hpp"

namespace weft {

Descriptor::~Descriptor() {
  if (number_ >= 0) {
    close(number_);
  }
}

void fail_with_errno(std::string_view action, std::string_view object) {
  fail(Cause::system, "cannot {} '{}': {}", action, object, std::generic_category().message(errno));
}

std::string read_all(int descriptor, std::string_view name) {
  constexpr std::size_t limit = std::size_t{2} << 30;
  struct stat status{};
  if (fstat(descriptor, &status) != 0) {
    fail_with_errno("read", name);
  }
  std::string bytes;
  std::size_t filled = 0;
  // One spare byte lets the read that finds the end of a regular file do so without growing.
  auto expected = std::max<std::size_t>(status.st_size, 4095);
  while (expected <= limit) {
    bytes.resize(expected + 1);
    const ssize_t count =
        TEMP_FAILURE_RETRY(read(descriptor, &bytes[filled], bytes.size() - filled));
    if (count < 0) {
      fail_with_errno("read", name);
    }
    if (count == 0) {
      bytes.resize(filled);
      return bytes;
    }
    filled += count;
    if (filled > expected) {
      expected = std::max(filled, std::min(2 * filled, limit));
    }
  }
  fail(Cause::system, "cannot read '{}': it is larger than 2 GiB", name);
}

void write_all(int descriptor, std::string_view bytes, std::string_view name) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(descriptor, bytes.data(), bytes.size()));
    if (count < 0) {
      fail_with_errno("write", name);
    }
    bytes.remove_prefix(count);
  }
}

std::string read_file(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) {
    fail_with_errno("read", path);
  }
  return read_all(file.get(), path);
}

std::string draft_beside(const std::string& path) {
  // The time tells apart the threads of machines and containers that share a folder.
  return fmt::format("{}{}{:x}-{:x}", path.substr(0, path.rfind('/') + 1), draft_prefix, gettid(),
                     std::chrono::system_clock::now().time_since_epoch().count());
}

void replace_file(const std::string& path, std::string_view bytes, mode_t mode, int folder) {
  const std::string draft = draft_beside(path);
  const Descriptor file(
      openat(folder, draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  if (!file) {
    fail_with_errno("write", path);
  }
  try {
    write_all(file.get(), bytes, path);
    if (renameat(folder, draft.c_str(), folder, path.c_str()) != 0) {
      fail_with_errno("write", path);
    }
  } catch (...) {
    unlinkat(folder, draft.c_str(), 0);
    throw;
  }
}

void write_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

Descriptor clear_of_standard_streams(Descriptor descriptor) {
  if (descriptor && descriptor.get() <= STDERR_FILENO) {
    return Descriptor(fcntl(descriptor.get(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  }
  return descriptor;
}

Descriptor memory_file(const char* name, std::string_view bytes) {
  Descriptor file = clear_of_standard_streams(Descriptor(memfd_create(name, MFD_CLOEXEC)));
  if (!file) {
    fail_with_errno("create a file in memory for", name);
  }
  write_all(file.get(), bytes, name);
  lseek(file.get(), 0, SEEK_SET);
  return file;
}

std::string contents_of(const Descriptor& file) {
  lseek(file.get(), 0, SEEK_SET);
  return read_all(file.get(), "a process's output");
}

}  // namespace weft
