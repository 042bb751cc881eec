#pragma once

#include <mutex>
#include <thread>

#include "api/sycl/boundary.hpp"
#include "core/buffer.hpp"
#include "core/event.hpp"
#include "core/texture.hpp"

namespace weft::sycl {

using Events = std::vector<std::shared_ptr<core::Event>>;

/// The commands and host accessors that are using a buffer, from which later ones get their order.
/// One lock serves all buffers, so that commands with several agree on which came first.
class Users {
 public:
  struct Use {
    core::Range range;
    bool writes = false;
    std::thread::id thread;  ///< Of a host accessor. A thread does not wait for its own.

    [[nodiscard]] bool overlaps(const Use& other) const {
      return range.offset < other.range.end() && other.range.offset < range.end();
    }
    [[nodiscard]] bool covers(const Use& other) const {
      return range.offset <= other.range.offset && other.range.end() <= range.end();
    }
  };

  static std::unique_lock<std::mutex> lock();

  /// Adds those that `use` must follow.
  void find_earlier(const Use& use, Events& earlier);
  /// `end` must follow all that `find_earlier` gave.
  void add(const Use& use, std::shared_ptr<core::Event> end);

 private:
  struct User {
    Use use;
    std::shared_ptr<core::Event> end;
  };

  std::vector<User> writers_;
  std::vector<User> readers_;
  std::size_t readers_to_prune_at_ = 0;
};

/// The bytes of a buffer, which its views and accessors share.
class Storage {
 public:
  Storage(const abi::BufferSource& source, const abi::Properties& properties);

  /// The first call decides whether the program's memory is used as it is. `may_borrow` is false
  /// if the program has asked that nothing be written there.
  std::shared_ptr<core::Buffer> memory(bool may_borrow = true);
  /// Brings `range` up to date on the host, and gives the address of its start.
  std::byte* fetch(core::Range range, core::Access access);
  /// Does the same for the memory that the program gave, if results are to go there.
  void update_contents(core::Range range);
  [[nodiscard]] std::unique_lock<std::mutex> lock_contents() const;

  const std::size_t size;
  const Properties properties;
  Users users;
  std::atomic<bool> is_written = false;
  std::atomic<unsigned> recordings = 0;  ///< Those in progress that have a command which uses it.
  std::once_flag has_texture;
  std::shared_ptr<core::Texture> texture;  ///< Of an image.

 private:
  std::byte* contents_;
  bool is_final_data_;
  std::shared_ptr<std::pair<Owned, Callback>> programs_;  ///< The keeper and the allocator.
  std::once_flag has_memory_;
  std::shared_ptr<core::Buffer> memory_;
};

/// Waits until `place` has `range`.
void bring(core::Buffer& buffer, core::Place place, core::Range range, core::Access access);

}  // namespace weft::sycl
