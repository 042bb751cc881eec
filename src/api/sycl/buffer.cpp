#include "api/sycl/buffer.hpp"

#include <algorithm>

#include "base/log.hpp"
#include "core/check/handles.hpp"
#include "core/sync.hpp"

namespace weft::sycl {
namespace {

thread_local bool may_wait = true;

}  // namespace

void drop_without_waiting(Callback& function) {
  const bool former = std::exchange(may_wait, false);
  function = Callback();
  may_wait = former;
}

Buffer::Buffer(std::shared_ptr<Storage> whole)
    : storage(std::move(whole)), range{0, storage->size}, ending_(std::make_shared<Ending>()) {
  if (check::is_on()) check::Handles::instance().note_made(this, range.size, "sycl::buffer");
}

Buffer::Buffer(Buffer& parent, bool is_sub_buffer, core::Range part)
    : storage(parent.storage),
      range{parent.range.offset + part.offset, part.size},
      parent_(&parent),
      ending_(is_sub_buffer ? std::make_shared<Ending>() : nullptr) {
  require(!is_sub_buffer || !parent.is_sub_buffer(), errc::invalid,
          "a sub-buffer cannot be made of another sub-buffer");
  require(is_sub_buffer || part.size == parent.range.size, errc::invalid,
          "a buffer of {} bytes cannot be reinterpreted as one of {}", parent.range.size,
          part.size);
}

Buffer::~Buffer() {
  if (check::is_on()) check::Handles::instance().forget(this);
  if (parent_ && !(ending_ && ending_->write)) return;
  Events earlier;
  {
    const auto hold = Users::lock();
    storage->users.find_earlier({range, /*writes=*/true}, earlier);
  }
  const bool is_busy = !std::ranges::all_of(earlier, &core::Event::is_done);
  auto finish = [earlier = std::move(earlier), storage = storage, range = range, ending = ending_] {
    try {
      for (const std::shared_ptr<core::Event>& each : earlier) each->wait();
      if (!ending->writes_back || !storage->is_written) return;
      if (!ending->write) return storage->update_contents(range);
      if (!*ending->write) return;
      std::byte* const contents = storage->fetch(range, core::Access::read);
      const auto hold = storage->lock_contents();
      require((*ending->write)(contents) == nullptr, errc::runtime, "the output iterator threw");
    } catch (const std::exception& error) {
      tell_user(fmt::format("a buffer's final data could not be written: {}", error.what()));
    }
  };
  if (is_busy && !may_wait) {
    core::start_thread("weft-buffer", std::move(finish)).detach();
  } else {
    finish();
  }
}

Buffer::Ending& Buffer::ending() { return ending_ ? *ending_ : parent_->ending(); }

bool Buffer::is_sub_buffer() const { return parent_ && (ending_ || parent_->is_sub_buffer()); }

void Buffer::set_final_data(Callback write) { ending().write = std::move(write); }

void Buffer::set_write_back(bool writes_back) { ending().writes_back = writes_back; }

std::shared_ptr<core::Buffer> Buffer::memory() {
  if (!parent_) return storage->memory(/*may_borrow=*/ending_->writes_back && !ending_->write);
  if (!ending_) return parent_->memory();
  if (range.size == 0) return std::make_shared<core::Buffer>(1);
  return std::make_shared<core::Buffer>(parent_->memory(), range);
}

Answer Buffer::ask(std::string_view name, Object* other) {
  if (name == "is_sub_buffer") return is_sub_buffer();
  if (name == "properties") return storage->properties.list();
  return Object::ask(name, other);
}

extern "C" {

abi::Result weft_sycl_make_buffer(const abi::BufferSource* source,
                                  const abi::Properties* properties,
                                  abi::Object** buffer) noexcept {
  return boundary(
      [&] { *buffer = make<Buffer>(std::make_shared<Storage>(*source, *properties)).hand_over(); });
}

abi::Result weft_sycl_make_view(abi::Object* buffer, bool is_sub_buffer, std::size_t offset,
                                std::size_t bytes, abi::Object** view) noexcept {
  return boundary([&] {
    *view =
        make<Buffer>(unwrap<Buffer>(buffer), is_sub_buffer, core::Range{offset, bytes}).hand_over();
  });
}

abi::Result weft_sycl_set_final_data(abi::Object* buffer, abi::Callback write) noexcept {
  Callback owned(write);
  return boundary([&] { unwrap<Buffer>(buffer).set_final_data(std::move(owned)); });
}

abi::Result weft_sycl_set_write_back(abi::Object* buffer, bool writes_back) noexcept {
  return boundary([&] { unwrap<Buffer>(buffer).set_write_back(writes_back); });
}

abi::Result weft_sycl_refuse_range(int dimension, std::size_t offset, std::size_t size,
                                   std::size_t whole) noexcept {
  return boundary([&] {
    refuse(errc::invalid, "in dimension {}, {} elements from {} run past the buffer's {}",
           dimension, size, offset, whole);
  });
}

}  // extern "C"
}  // namespace weft::sycl
