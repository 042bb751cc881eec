#pragma once

#include <string>
#include <string_view>

#include "base/file.hpp"

namespace weft::cpu {

/// A shared object loaded from memory, so that running kernels needs no writable folder.
class SharedObject {
 public:
  /// Fails with Cause::invalid_image if the loader refuses it.
  explicit SharedObject(std::string_view bytes);
  SharedObject(const SharedObject&) = delete;
  SharedObject& operator=(const SharedObject&) = delete;
  ~SharedObject();

  [[nodiscard]] void* address_of(const std::string& symbol) const;

 private:
  Descriptor file_;
  void* handle_ = nullptr;
};

}  // namespace weft::cpu
