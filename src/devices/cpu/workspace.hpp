#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <thread>
#include <vector>

namespace weft::cpu {

/// Address space that takes up memory only where it is touched, with a guard at each end.
class Mapping {
 public:
  Mapping() = default;
  explicit Mapping(std::size_t bytes);
  Mapping(const Mapping&) = delete;
  Mapping& operator=(Mapping&& other) noexcept;
  ~Mapping();

  [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }

 private:
  std::span<std::byte> bytes_;
};

/// The memory that one thread needs to run kernels. Each part is mapped at its first use.
class Workspace {
 public:
  std::span<std::byte> stack();

  /// At least `bytes`, with no particular contents. Valid until the next call here or of `trim`.
  std::byte* scratch(std::size_t bytes);

  /// Gives back scratch memory that only an unusual launch needed.
  void trim();

 private:
  friend class Workspaces;

  Mapping stack_;
  Mapping scratch_;
  std::thread::id last_user_;
};

/// Workspaces that are not in use. Not thread-safe.
class Workspaces {
 public:
  /// Prefers the one that this thread had last, which may still be in its cache.
  std::unique_ptr<Workspace> take();
  void give_back(std::unique_ptr<Workspace> workspace) { spare_.push_back(std::move(workspace)); }

 private:
  std::vector<std::unique_ptr<Workspace>> spare_;
};

}  // namespace weft::cpu
