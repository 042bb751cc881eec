#pragma once

#include "api/sycl/buffer.hpp"

namespace weft::sycl {

/// What a kernel's closure holds in a word that its launch fills in.
class Accessor : public Object {
 public:
  explicit Accessor(const abi::Properties& properties) : properties_(properties) {}

  Answer ask(std::string_view name, Object* other) override;

  abi::Accessor head{this, nullptr};

 private:
  Properties properties_;
};

class LocalAccessor final : public Accessor {
 public:
  LocalAccessor(const abi::Properties& properties, std::uint64_t offset)
      : Accessor(properties), offset(offset) {}

  const std::uint64_t offset;
};

/// For commands, or for the host, whose hold on the buffer then lasts as long as this.
class BufferAccessor final : public Accessor {
 public:
  BufferAccessor(Buffer& buffer, const abi::Access& given, const abi::Properties& properties,
                 bool is_placeholder);
  ~BufferAccessor() override;

  Answer ask(std::string_view name, Object* other) override;
  static bool any_holds_for_host() { return host_holds != 0; }
  /// Gives host code the buffer's address, but not yet its contents.
  void show_to_host();
  /// As the order of commands sees it, which is by whole buffers and sub-buffers.
  [[nodiscard]] Users::Use use() const { return {view, access != core::Access::read}; }

  const abi::Access::Kind kind;
  const std::shared_ptr<Storage> storage;
  const std::shared_ptr<core::Buffer> memory;
  const core::Range view;                  ///< Where `memory` lies in `storage`.
  const core::Access access;               ///< To all of `memory`.
  std::shared_ptr<core::Texture> texture;  ///< For an image. It is set at once.

 private:
  void take_for_host(Buffer& buffer);

  static inline std::atomic<std::size_t> host_holds = 0;

  bool is_placeholder_;
  std::once_flag is_shown_;
  Ref<Buffer> held_;
  std::shared_ptr<core::UserEvent> release_;
};

struct Capture {
  std::uint32_t offset;
  Ref<Accessor> accessor;
};

/// Writes the bytes of a kernel's closure to `bytes`, and finds the accessors among them.
std::vector<Capture> capture(const abi::Launch& launch, core::Launch::Arguments& bytes);

}  // namespace weft::sycl
