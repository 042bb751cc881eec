#pragma once

#include <optional>

#include "api/sycl/storage.hpp"

namespace weft::sycl {

/// A buffer, a sub-buffer, or either one reinterpreted. Its end waits for its commands, and then
/// writes its final data.
class Buffer final : public Object {
 public:
  explicit Buffer(std::shared_ptr<Storage> whole);
  Buffer(Buffer& parent, bool is_sub_buffer, core::Range part);
  ~Buffer() override;

  Answer ask(std::string_view name, Object* other) override;
  void set_final_data(Callback write);
  void set_write_back(bool writes_back);
  /// Of this view alone.
  std::shared_ptr<core::Buffer> memory();

  const std::shared_ptr<Storage> storage;
  const core::Range range;

 private:
  struct Ending {
    bool writes_back = true;
    std::optional<Callback> write;  ///< In place of the memory that the buffer was made from.
  };

  /// A reinterpreted buffer has its original's.
  Ending& ending();
  [[nodiscard]] bool is_sub_buffer() const;

  Ref<Buffer> parent_;
  std::shared_ptr<Ending> ending_;
};

/// A command's function may hold the last reference to a buffer, whose end would then wait for that
/// very command. Another thread does the waiting.
void drop_without_waiting(Callback& function);

}  // namespace weft::sycl
