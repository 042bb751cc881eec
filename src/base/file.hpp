#pragma once

#include <fcntl.h>
#include <sys/types.h>

#include <string>
#include <string_view>
#include <utility>

/// Descriptors and whole files. Failures are Cause::system, and name the file and the reason.
namespace weft {

/// Owns a file descriptor. It is empty if made from the -1 of a failed call.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_ = -1;
};

/// Fails with "cannot ACTION 'OBJECT': " and the meaning of errno.
[[noreturn]] void fail_with_errno(std::string_view action, std::string_view object);

/// Reads to the end, and refuses more than 2 GiB. `name` is for messages.
std::string read_all(int descriptor, std::string_view name);
void write_all(int descriptor, std::string_view bytes, std::string_view name);

std::string read_file(const std::string& path);

/// Starts the name of the file that is being written to take another's place.
inline constexpr std::string_view draft_prefix = ".weft-draft-";
std::string draft_beside(const std::string& path);

/// Writes beside `path` and renames, so that a reader or a failure finds the old file or the new.
/// A relative path starts at `folder`.
void replace_file(const std::string& path, std::string_view bytes, mode_t mode = 0666,
                  int folder = AT_FDCWD);

/// Writes to a path that a user chose, which may be a link, a device, or - for standard output.
void write_file(const std::string& path, std::string_view bytes);

/// Renumbers a descriptor that took the place of a standard stream which the application closed.
Descriptor clear_of_standard_streams(Descriptor descriptor);

/// A file in memory that holds `bytes`, positioned at its start. Its descriptor is closed on exec
/// and is never 0, 1 or 2, even if the application has closed those.
Descriptor memory_file(const char* name, std::string_view bytes = {});

/// All that a process wrote to a memory_file.
std::string contents_of(const Descriptor& file);

}  // namespace weft
