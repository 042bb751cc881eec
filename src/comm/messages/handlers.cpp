#include "comm/messages/handlers.hpp"

#include "comm/delivery/courier.hpp"
#include "comm/error.hpp"

namespace weft::comm {

void Handlers::set(std::uint32_t number, Handler handler) {
  courier_.later([this, number, handler = std::move(handler)] {
    if (!is_closed_) {
      Slot& slot = slots_[number];
      slot.handler = handler;
      serve(slot, std::exchange(slot.overdue, 0));
    }
  });
}

void Handlers::on_message(std::uint32_t number, Bytes header, Body body) {
  if (is_closed_) {
    return;
  }
  slots_[number].waiting.push_back({{header.begin(), header.end()}, std::move(body).kept()});
  // One message a step, so that those for different handlers stay in order.
  courier_.later([this, number] { serve(slots_[number], 1); });
}

void Handlers::close() {
  courier_.later([this] {
    is_closed_ = true;
    slots_.clear();
  });
}

void Handlers::serve(Slot& slot, std::size_t messages) {
  if (!slot.handler) {
    slot.overdue += messages;
    return;
  }
  for (; messages > 0; --messages, slot.waiting.pop_front()) {
    slot.handler(slot.waiting.front());
  }
}

void Handlers::accept(Body body, Segments into, Sequel landed) {
  const std::size_t room = size_of(into);
  const std::exception_ptr truncation =
      body.size() <= room
          ? nullptr
          : failure(Fault::truncated, body.peer(),
                    "the active message from rank {} was truncated: it has {} bytes, and its "
                    "buffer {}",
                    body.peer(), body.size(), room);
  std::move(body).land(
      into, [this, truncation, landed = std::move(landed)](const std::exception_ptr& lost) {
        courier_.later([landed, failure = lost ? lost : truncation] { landed(failure); });
      });
}

}  // namespace weft::comm
