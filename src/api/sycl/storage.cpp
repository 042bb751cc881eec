#include "api/sycl/storage.hpp"

#include <cstring>

#include "core/check/guarded_memory.hpp"
#include "core/task.hpp"

namespace weft::sycl {
namespace {

bool must_follow(const Users::Use& later, const Users::Use& earlier) {
  return later.overlaps(earlier) &&
         (later.thread == std::thread::id() || later.thread != earlier.thread);
}

}  // namespace

std::unique_lock<std::mutex> Users::lock() {
  static std::mutex mutex;
  return std::unique_lock(mutex);
}

void Users::find_earlier(const Use& use, Events& earlier) {
  const auto search = [&](std::vector<User>& users) {
    std::erase_if(users, [](const User& user) { return user.end->is_past(); });
    for (const User& user : users) {
      if (must_follow(use, user.use) && (earlier.empty() || earlier.back() != user.end)) {
        earlier.push_back(user.end);
      }
    }
  };
  search(writers_);
  if (use.writes) search(readers_);
}

void Users::add(const Use& use, std::shared_ptr<core::Event> end) {
  if (use.writes) {
    const auto is_superseded = [&](const User& user) {
      return must_follow(use, user.use) && use.covers(user.use);
    };
    std::erase_if(writers_, is_superseded);
    std::erase_if(readers_, is_superseded);
  } else if (readers_.size() >= readers_to_prune_at_) {
    std::erase_if(readers_, [](const User& user) { return user.end->is_past(); });
    readers_to_prune_at_ = 2 * (readers_.size() + 4);
  }
  (use.writes ? writers_ : readers_).push_back({use, std::move(end)});
}

Storage::Storage(const abi::BufferSource& source, const abi::Properties& properties)
    : size(source.bytes),
      properties(properties),
      contents_(static_cast<std::byte*>(source.contents)),
      is_final_data_(source.is_final_data && source.contents != nullptr),
      programs_(std::make_shared<std::pair<Owned, Callback>>(adopt(source.keeper),
                                                             Callback(source.allocate))) {
  require(size <= PTRDIFF_MAX, errc::memory_allocation,
          "the buffer has more bytes than can be addressed");
}

std::unique_lock<std::mutex> Storage::lock_contents() const {
  auto* const mutex = static_cast<std::mutex*>(properties.list()->mutex);
  return mutex != nullptr ? std::unique_lock(*mutex) : std::unique_lock<std::mutex>();
}

std::shared_ptr<core::Buffer> Storage::memory(bool may_borrow) {
  std::call_once(has_memory_, [&] {
    const bool borrows = properties.has(abi::use_host_ptr) ||
                         (may_borrow && is_final_data_ && !properties.has(abi::use_mutex));
    void* on_host = borrows ? contents_ : nullptr;
    // A program that gives writable memory expects its allocator to go unused.
    const Callback& allocate = programs_->second;
    if (allocate && on_host == nullptr && !is_final_data_) {
      require(
          allocate(static_cast<void*>(&on_host)) == nullptr && (on_host != nullptr || size == 0),
          errc::memory_allocation, "the buffer's allocator did not give its {} bytes", size);
    }
    auto buffer = std::make_shared<core::Buffer>(
        std::max<std::size_t>(size, 1), size != 0 ? static_cast<std::byte*>(on_host) : nullptr);
    buffer->on_release([programs = programs_] {});
    if (contents_ != nullptr && on_host != contents_ && size != 0) {
      bring(*buffer, core::host, {0, size}, core::Access::overwrite);
      const auto hold = lock_contents();
      std::memcpy(buffer->address_in(core::host), contents_, size);
      if (check::is_on()) check::mark_written(buffer->address_in(core::host), size);
    }
    memory_ = std::move(buffer);
  });
  return memory_;
}

std::byte* Storage::fetch(core::Range range, core::Access access) {
  const std::shared_ptr<core::Buffer> buffer = memory();
  bring(*buffer, core::host, range, access);
  return buffer->address_in(core::host) + range.offset;
}

void Storage::update_contents(core::Range range) {
  if (!is_final_data_) return;
  const std::byte* const current = fetch(range, core::Access::read);
  if (current == contents_ + range.offset) return;
  const auto hold = lock_contents();
  std::memcpy(contents_ + range.offset, current, range.size);
}

void bring(core::Buffer& buffer, core::Place place, core::Range range, core::Access access) {
  buffer.address_in(place);
  if (range.size == 0) return;
  for (const std::shared_ptr<core::Task>& transfer : buffer.acquire(place, range, access)) {
    require(transfer->wait() == core::Outcome::succeeded, errc::runtime,
            "a buffer's contents could not be copied from the device that has them");
  }
}

}  // namespace weft::sycl
