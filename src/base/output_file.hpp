#pragma once

#include <string>
#include <string_view>

#include "base/file.hpp"

namespace weft {

/// A path that a user chose, as for write_file. A file there is kept until `commit`.
class OutputFile {
 public:
  /// Fails if `path` cannot be written.
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Whether `path` is standard output, a pipe or a device, which takes each piece at once.
  static bool is_stream(const std::string& path);

  void write(std::string_view bytes) const { write_all(file_.get(), bytes, path_); }
  [[nodiscard]] bool would_replace() const;
  void commit();

 private:
  std::string path_;
  std::string draft_;  ///< Empty for a stream, and once it has been renamed.
  Descriptor file_;
};

}  // namespace weft
