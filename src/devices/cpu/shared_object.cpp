#include "devices/cpu/shared_object.hpp"

#include <dlfcn.h>

#include <atomic>
#include <cstdint>
#include <filesystem>

#include "base/error.hpp"
#include "image/sources.hpp"

namespace weft::cpu {
namespace {

constexpr int load_flags = RTLD_NOW | RTLD_LOCAL;

/// A debugger reads an object's symbols by its path, and one through a descriptor lasts only while
/// that is open. But descriptors are scarce and programs may number thousands, so only this many
/// keep theirs.
constexpr int most_open_files = 16;
std::atomic<int> open_files = 0;

/// dlopen takes a path that it has seen before for the same object, even if the descriptor has
/// since been reused. So each path spells out a serial number, in steps that lead nowhere.
std::string unique_path_to(const Descriptor& file) {
  static std::atomic<std::uint64_t> serial = 0;
  // By number, since to a debugger "self" is the debugger. By thread, since the first may be gone.
  std::string path =
      "/proc/" + std::filesystem::read_symlink("/proc/thread-self").string() + "/fd/";
  for (std::uint64_t bits = serial++; bits != 0; bits >>= 1) {
    path += (bits & 1) != 0 ? "./" : "/";
  }
  return path + std::to_string(file.get());
}

}  // namespace

SharedObject::SharedObject(std::string_view bytes) {
  const std::string code = with_folder_of_sources(bytes);
  if (std::optional<CodeFile> file = keep_code(code)) {
    try_to_load(std::move(*file));
  }
  if (handle_ == nullptr) {
    load(memory_file("weft-kernels", code));
  }
  if (const void* sources = dlsym(handle_, image::sources_symbol)) {
    keep_sources(static_cast<const char*>(sources));
  } else {
    dlerror();  // Or the application would take the error for its own.
  }
}

SharedObject::SharedObject(Descriptor file) { load(std::move(file)); }

void SharedObject::load(Descriptor file) {
  try_to_load(std::move(file));
  if (handle_ == nullptr) {
    fail(Cause::invalid_image, "cannot load the program's native code: {}", dlerror());
  }
}

void SharedObject::try_to_load(CodeFile file) {
  // Another copy of Weft in this process may have it, or the loader may have put off unloading it.
  const std::string path = file.path ? *file.path : unique_path_to(file.descriptor);
  if (void* const loaded = dlopen(path.c_str(), load_flags | RTLD_NOLOAD)) {
    dlclose(loaded);
  } else if (file.path) {
    handle_ = dlopen(path.c_str(), load_flags);
  } else {
    try_to_load(std::move(file.descriptor));
  }
  if (handle_ != nullptr) {
    claim_ = std::move(file.claim);
  }
}

void SharedObject::try_to_load(Descriptor file) {
  handle_ = dlopen(unique_path_to(file).c_str(), load_flags);
  if (handle_ == nullptr) {
    return;
  }
  if (++open_files <= most_open_files) {
    file_ = std::move(file);
  } else {
    --open_files;
  }
}

SharedObject::~SharedObject() {
  dlclose(handle_);
  if (file_) {
    --open_files;
  }
}

void* SharedObject::address_of(const std::string& symbol) const {
  void* const address = dlsym(handle_, symbol.c_str());
  if (address == nullptr) {
    fail(Cause::invalid_image, "the program's native code lacks '{}'", symbol);
  }
  return address;
}

}  // namespace weft::cpu
