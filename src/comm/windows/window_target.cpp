#include "comm/windows/window_target.hpp"

#include "comm/delivery/courier.hpp"

namespace weft::comm {

bool WindowTarget::try_put(const Segment& data, std::size_t offset, std::optional<Notice> notice) {
  if (!post_.try_put({peer_, window_, offset}, notice, data)) {
    return false;
  }
  backlog_.add();
  return true;
}

// A sequel may start a flush before the call that ends in it has returned. The join holds it back
// until the backlog has been counted.

void WindowTarget::put(Segments data, std::size_t offset, std::optional<Notice> notice,
                       Sequel sequel) {
  const Join join(std::move(sequel));
  post_.put({peer_, window_, offset}, notice, data, join.branch());
  backlog_.add();
}

void WindowTarget::get(Segments into, std::size_t offset, Sequel sequel) {
  post_.get({peer_, window_, offset}, into, std::move(sequel));
}

void WindowTarget::update(const AtomicUpdate& change, std::size_t offset, Segments previous,
                          Sequel sequel) {
  const Join join(std::move(sequel));
  post_.update({peer_, window_, offset}, change, previous, join.branch());
  backlog_.add();
}

void WindowTarget::flush(Sequel sequel) {
  backlog_.clear(std::move(sequel),
                 [this](Sequel flushed) { post_.flush({peer_, window_}, std::move(flushed)); });
}

bool NetworkTarget::can_carry(Segments memory) const {
  return memory.size() == 1 && courier_.reaches(memory) && !courier_.is_lost(peer());
}

void NetworkTarget::put(Segments data, std::size_t offset, std::optional<Notice> notice,
                        Sequel sequel) {
  if (notice || !can_carry(data)) {
    WindowTarget::put(data, offset, notice, std::move(sequel));
    return;
  }
  const Join join(std::move(sequel));
  courier_.track(peer(), join.branch(),
                 [&](Done done) { return remote_->put(data[0], offset, std::move(done)); });
  native_backlog_.add();
}

void NetworkTarget::get(Segments into, std::size_t offset, Sequel sequel) {
  if (!can_carry(into)) {
    WindowTarget::get(into, offset, std::move(sequel));
    return;
  }
  courier_.track(peer(), std::move(sequel),
                 [&](Done done) { return remote_->get(into[0], offset, std::move(done)); });
}

void NetworkTarget::flush(Sequel sequel) {
  const Join join(std::move(sequel));
  WindowTarget::flush(join.branch());
  native_backlog_.clear(join.branch(), [this](Sequel flushed) {
    if (courier_.is_lost(peer())) {
      flushed(courier_.loss_of(peer()));
      return;
    }
    courier_.track(peer(), std::move(flushed),
                   [this](Done done) { return remote_->flush(std::move(done)); });
  });
}

}  // namespace weft::comm
