#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "image/request.hpp"

namespace weft::frontend {

/// The real file system, with a record of each path that was looked at and what it held.
class RecordingFileSystem : public llvm::vfs::ProxyFileSystem {
 public:
  RecordingFileSystem() : ProxyFileSystem(llvm::vfs::getRealFileSystem()) {}

  [[nodiscard]] std::vector<image::Dependency> dependencies() const;

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override;
  [[nodiscard]] llvm::ErrorOr<std::string> getCurrentWorkingDirectory() const override;

 private:
  std::map<std::string, std::optional<std::string>> hashes_;
};

}  // namespace weft::frontend
