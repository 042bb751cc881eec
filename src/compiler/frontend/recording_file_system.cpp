#include "compiler/frontend/recording_file_system.hpp"

#include <llvm/Support/MemoryBuffer.h>

#include "base/hash.hpp"

namespace weft::frontend {
namespace {

using llvm::vfs::Status;

/// A file that is read once, so that Clang compiles the very bytes that were hashed.
class Snapshot : public llvm::vfs::File {
 public:
  Snapshot(const Status& status, std::unique_ptr<llvm::MemoryBuffer> contents)
      : status_(Status::copyWithNewSize(status, contents->getBufferSize())),
        contents_(std::move(contents)) {}

  llvm::ErrorOr<Status> status() override { return status_; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& name, int64_t,
                                                               bool, bool) override {
    return llvm::MemoryBuffer::getMemBufferCopy(contents_->getBuffer(), name);
  }
  std::error_code close() override { return {}; }

 private:
  Status status_;
  std::unique_ptr<llvm::MemoryBuffer> contents_;
};

}  // namespace

std::vector<image::Dependency> RecordingFileSystem::dependencies() const {
  std::vector<image::Dependency> dependencies;
  dependencies.reserve(hashes_.size());
  for (const auto& [path, hash] : hashes_) dependencies.push_back({path, hash});
  return dependencies;
}

llvm::ErrorOr<Status> RecordingFileSystem::status(const llvm::Twine& path) {
  if (auto found = ProxyFileSystem::status(path)) return found;
  // Clang asks this of folders, and would not look for a header in one that is missing. Calling it
  // an empty folder puts the header on record, in case both appear later.
  return Status(path, llvm::vfs::getNextVirtualUniqueID(), {}, 0, 0, 0,
                llvm::sys::fs::file_type::directory_file, llvm::sys::fs::all_all);
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> RecordingFileSystem::openFileForRead(
    const llvm::Twine& path) {
  std::optional<std::string>& hash = hashes_[path.str()];
  auto file = ProxyFileSystem::openFileForRead(path);
  if (!file) return file;
  const auto found = (*file)->status();
  if (!found || !found->isRegularFile())
    return make_error_code(std::errc::no_such_file_or_directory);
  auto contents =
      (*file)->getBuffer(path, -1, /*RequiresNullTerminator=*/false, /*IsVolatile=*/true);
  if (!contents) return contents.getError();
  hash = content_hash((*contents)->getBuffer());
  return std::make_unique<Snapshot>(*found, std::move(*contents));
}

llvm::ErrorOr<std::string> RecordingFileSystem::getCurrentWorkingDirectory() const {
  // A folder that was deleted has no name, but Clang needs one.
  auto folder = ProxyFileSystem::getCurrentWorkingDirectory();
  return folder ? *folder : "/";
}

}  // namespace weft::frontend
