#include "comm/shm/mapped_target.hpp"

#include <cstring>

namespace weft::comm::shm {

void MappedTarget::notify(std::optional<Notice> notice) const {
  if (notice) {
    ++mapping_.counts[notice->slot];
    mapping_.doorbell->ring();
  }
}

bool MappedTarget::try_put(const Segment& data, std::size_t offset, std::optional<Notice> notice) {
  if (data.device != nullptr || !turns_.is_idle()) {
    return false;
  }
  if (data.size > 0) {
    std::memmove(mapping_.memory + offset, data.start, data.size);
  }
  notify(notice);
  return true;
}

bool MappedTarget::try_get(const Segment& into, std::size_t offset) {
  if (into.device != nullptr) {
    return false;
  }
  scatter(mapping_.memory + offset, SegmentList(into));
  return true;
}

void MappedTarget::put(Segments data, std::size_t offset, std::optional<Notice> notice,
                       Sequel sequel) {
  if (data.size() <= 1 && try_put(data.empty() ? Segment{} : data[0], offset, notice)) {
    sequel(nullptr);
    return;
  }
  stage_out(data, mapping_.memory + offset,
            [this, notice, take_turn = turns_.reserve(),
             sequel = std::move(sequel)](const std::exception_ptr& failure) {
              take_turn([this, notice, sequel, failure] {
                notify(failure ? std::nullopt : notice);
                sequel(failure);
              });
            });
}

void MappedTarget::get(Segments into, std::size_t offset, Sequel sequel) {
  stage_in(mapping_.memory + offset, into, std::move(sequel));
}

void MappedTarget::update(const AtomicUpdate& change, std::size_t offset, Segments previous,
                          Sequel sequel) {
  const AtomicUpdate::Value value = change.apply_to(mapping_.memory + offset);
  if (is_on_host(previous)) {
    stage_in(value.data(), previous, std::move(sequel));
  } else {
    const auto kept = std::make_shared<AtomicUpdate::Value>(value);
    stage_in(kept->data(), previous, keeping(kept, std::move(sequel)));
  }
}

void MappedTarget::flush(Sequel sequel) {
  turns_.after_earlier([sequel = std::move(sequel)] {
    std::atomic_thread_fence(std::memory_order_seq_cst);
    sequel(nullptr);
  });
}

}  // namespace weft::comm::shm
