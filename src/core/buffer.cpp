#include "core/buffer.hpp"

#include <mutex>

#include "core/residency.hpp"

namespace weft::core {

Buffer::Buffer(std::size_t size, std::byte* host_memory)
    : residency_(std::make_shared<Residency>(size, host_memory)), size_(size) {}

Buffer::Buffer(std::size_t size, std::byte* memory, Place place)
    : residency_(std::make_shared<Residency>(size, memory, place)), size_(size) {
  anchor_in(place);
}

Buffer::Buffer(std::shared_ptr<Buffer> whole, Range part)
    : whole_(std::move(whole)),
      residency_(whole_->residency_),
      offset_(whole_->offset_ + part.offset),
      size_(part.size) {}

Buffer::~Buffer() {
  for (; !release_callbacks_.empty(); release_callbacks_.pop_back()) {
    release_callbacks_.back()();
  }
}

std::byte* Buffer::address_in(Place place) { return residency_->address_in(place) + offset_; }

std::byte* Buffer::publish_on(Device& device) { return residency_->publish_on(device) + offset_; }

void Buffer::anchor_in(Place place) { residency_->anchor_in(place); }

void Buffer::keep_on_host() { residency_->keep_on_host(); }

bool Buffer::is_kept_on_host() const { return residency_->is_kept_on_host(); }

bool Buffer::has_count() const { return residency_->has_count(); }

void Buffer::count_contents_in(const std::shared_ptr<Buffer>& count) {
  residency_->count_contents_in({{count, count->residency_.get()}, count->offset_});
}

std::vector<std::shared_ptr<Task>> Buffer::acquire(Place place, Range range, Access access) {
  return residency_->acquire(place, {offset_ + range.offset, range.size}, access);
}

void Buffer::on_release(std::function<void()> callback) {
  const std::scoped_lock hold(lock_);
  release_callbacks_.push_back(std::move(callback));
}

}  // namespace weft::core
