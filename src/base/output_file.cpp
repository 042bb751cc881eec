#include "base/output_file.hpp"

#include <unistd.h>

#include <filesystem>

namespace weft {

namespace fs = std::filesystem;

bool OutputFile::is_stream(const std::string& path) {
  std::error_code missing;
  return path == "-" || fs::is_other(path, missing);
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  std::error_code missing;
  if (path_ == "-") {
    path_ = "standard output";
    file_ = Descriptor(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
  } else if (is_stream(path_) || fs::is_directory(path_, missing) || path_.empty()) {
    file_ = Descriptor(open(path_.c_str(), O_WRONLY | O_CLOEXEC));
  } else {
    if (fs::exists(path_, missing)) {
      path_ = fs::canonical(path_);  // Through a link, not over it.
    }
    draft_ = draft_beside(path_);
    file_ = Descriptor(open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  }
  if (!file_) {
    fail_with_errno("write", path_);
  }
}

OutputFile::~OutputFile() {
  if (!draft_.empty()) {
    unlink(draft_.c_str());
  }
}

bool OutputFile::would_replace() const { return !draft_.empty() && fs::exists(path_); }

void OutputFile::commit() {
  if (!draft_.empty() && rename(draft_.c_str(), path_.c_str()) != 0) {
    fail_with_errno("write", path_);
  }
  draft_.clear();
}

}  // namespace weft
