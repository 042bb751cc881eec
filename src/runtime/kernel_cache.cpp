#include "runtime/kernel_cache.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/log.hpp"
#include "image/encoding.hpp"

namespace weft::runtime {
namespace {

bool is_unchanged(const image::Dependency& dependency) {
  // Opening a FIFO must not block.
  const Descriptor file(open(dependency.path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0 || S_ISDIR(status.st_mode)) {
    return !dependency.hash;
  }
  return S_ISREG(status.st_mode) &&
         dependency.hash == content_hash(read_all(file.get(), dependency.path));
}

}  // namespace

std::optional<image::Reply> KernelCache::find(const std::string& key) const try {
  const std::optional<File> entry = read(key + std::string(reply_suffix));
  if (!entry) {
    return std::nullopt;
  }
  if (!entry->bytes.starts_with(key)) {
    fail(Cause::invalid_image, "it does not start with its key");
  }
  image::Reply reply = image::decode_reply(std::string_view(entry->bytes).substr(key.size()));
  if (!std::ranges::all_of(reply.dependencies, is_unchanged)) {
    return std::nullopt;
  }
  return reply;
} catch (const Error& error) {
  log(LogLevel::warning, "not using entry {} of the kernel cache: {}", key, error.what());
  return std::nullopt;
}

void KernelCache::store(const std::string& key, const image::Reply& reply) const try {
  if (enabled()) {
    write(key + std::string(reply_suffix), key + image::encode(reply));
  }
} catch (const Error& error) {
  log(LogLevel::warning, "not keeping a program in the kernel cache '{}': {}", path(),
      error.what());
}

}  // namespace weft::runtime
