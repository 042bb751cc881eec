#pragma once

#include <string>
#include <string_view>

#include "devices/cpu/code_files.hpp"

namespace weft::cpu {

/// A shared object, loaded from the kernel cache if that can hold it. Otherwise it is loaded from
/// memory, so running kernels needs no writable folder.
class SharedObject {
 public:
  /// Fails with Cause::invalid_image if the loader refuses it.
  explicit SharedObject(std::string_view bytes);
  /// Loads this very file, and reads no setting.
  explicit SharedObject(Descriptor file);
  SharedObject(const SharedObject&) = delete;
  SharedObject& operator=(const SharedObject&) = delete;
  ~SharedObject();

  [[nodiscard]] void* address_of(const std::string& symbol) const;

 private:
  /// These two leave `handle_` null if the loader refuses.
  void try_to_load(CodeFile file);
  void try_to_load(Descriptor file);
  void load(Descriptor file);

  CodeFile::Claim claim_;
  Descriptor file_;
  void* handle_ = nullptr;
};

}  // namespace weft::cpu
