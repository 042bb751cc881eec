#include "comm/windows/window_post.hpp"

#include <algorithm>
#include <bit>

#include "comm/delivery/courier.hpp"
#include "comm/error.hpp"

namespace weft::comm {
namespace {

/// As the number of a request, it asks for no reply.
constexpr std::uint32_t no_question = 0;

std::uint64_t label_for(std::uint32_t window, std::uint32_t number) {
  return std::bit_cast<std::uint64_t>(WindowLabel{window, number});
}

WindowLabel label_of(const Header& header) { return std::bit_cast<WindowLabel>(header.label); }

Header header_of_put(const WindowPost::Address& to, std::optional<Notice> notice) {
  return {.kind = notice ? Kind::notified_put : Kind::put,
          .label = label_for(to.window, notice.value_or(Notice{}).slot),
          .offset = to.offset};
}

std::exception_ptr closure_by(int peer) {
  return failure(Fault::peer_left, peer, "rank {} has closed the window", peer);
}

void require_inside(const WindowMemory& window, std::size_t offset, std::size_t bytes) {
  if (!window.holds(offset, bytes)) {
    refuse(Fault::outside_window, "it reaches outside a window");
  }
}

}  // namespace

void WindowPost::enrol(std::uint32_t number, const std::shared_ptr<WindowMemory>& window) {
  std::unique_lock hold(mutex_);
  windows_.emplace(number, window);
  const auto ended = ended_;
  hold.unlock();
  for (const auto& [source, reason] : ended) {
    window->notices.end(source, reason);
  }
}

void WindowPost::withdraw(std::uint32_t window) {
  for (int peer = 0; peer < courier_.size(); ++peer) {
    if (courier_.is_connected(peer)) {
      courier_.tell(peer, {.kind = Kind::withdrawal, .label = label_for(window, no_question)});
    }
  }
}

void WindowPost::strike_off(std::uint32_t window) {
  const std::scoped_lock hold(mutex_);
  windows_.erase(window);
}

void WindowPost::put(const Address& to, std::optional<Notice> notice, Segments data,
                     Sequel sequel) {
  courier_.post(to.peer, header_of_put(to, notice), data, std::move(sequel));
}

bool WindowPost::try_put(const Address& to, std::optional<Notice> notice, const Segment& data) {
  return courier_.try_post(to.peer, header_of_put(to, notice), data);
}

void WindowPost::get(const Address& from, Segments into, Sequel sequel) {
  ask(from, {.kind = Kind::get, .size = size_of(into)}, into, std::move(sequel));
}

void WindowPost::update(const Address& at, const AtomicUpdate& change, Segments previous,
                        Sequel sequel) {
  const Header header{.kind = change.is_conditional ? Kind::compare_exchange : Kind::atomic,
                      .scalar = change.scalar,
                      .reduction = change.reduction,
                      .label = label_for(at.window, no_question),
                      .offset = at.offset};
  if (previous.empty()) {
    courier_.post(at.peer, header, {}, std::move(sequel), change.operands);
  } else {
    ask(at, header, previous, std::move(sequel), change.operands);
  }
}

void WindowPost::flush(const Address& at, Sequel sequel) {
  ask(at, {.kind = Kind::flush}, {}, std::move(sequel));
}

void WindowPost::ask(const Address& at, Header header, Segments into, Sequel sequel,
                     Bytes postscript) {
  std::unique_lock hold(mutex_);
  if (courier_.is_lost(at.peer)) {
    hold.unlock();
    sequel(courier_.loss_of(at.peer));
    return;
  }
  do {
    ++last_question_;
  } while (last_question_ == no_question || questions_.contains(last_question_));
  header.label = label_for(at.window, last_question_);
  header.offset = at.offset;
  questions_.emplace(last_question_,
                     Question{at.peer, SegmentList(into), courier_.counted(std::move(sequel))});
  hold.unlock();
  courier_.tell(at.peer, header, postscript);
}

void WindowPost::on_reply(const Header& header, Body body) {
  std::unique_lock hold(mutex_);
  const auto found = questions_.find(label_of(header).number);
  if (found == questions_.end() || found->second.peer != body.peer() ||
      (header.kind == Kind::reply && body.size() != size_of(found->second.into))) {
    refuse(Fault::invalid_argument, "it answers what was not asked");
  }
  Question question = std::move(questions_.extract(found).mapped());
  hold.unlock();
  if (header.kind == Kind::reply) {
    std::move(body).land(question.into, std::move(question.sequel));
  } else {
    question.sequel(closure_by(question.peer));
  }
}

WindowPost::Visit WindowPost::visit(std::uint32_t window) {
  const std::scoped_lock hold(mutex_);
  const auto found = windows_.find(window);
  if (found == windows_.end()) {
    return {};
  }
  return {found->second, found->second->visits.take()};
}

void WindowPost::on_letter(const Header& header, Bytes postscript, Body body) {
  if (header.kind == Kind::reply || header.kind == Kind::refusal) {
    on_reply(header, std::move(body));
    return;
  }
  const int peer = body.peer();
  const bool is_put = header.kind == Kind::put || header.kind == Kind::notified_put;
  const Visit visit = this->visit(label_of(header).window);
  if (!visit.window) {
    if (!is_put && label_of(header).number != no_question) {
      courier_.tell(peer, {.kind = Kind::refusal, .label = header.label});
    }
  } else if (is_put) {
    serve_put(header, visit, std::move(body));
  } else if (header.kind == Kind::withdrawal) {
    landings_[peer].after_earlier(
        [peer, visit] { visit.window->notices.end(peer, closure_by(peer)); });
  } else if (header.kind == Kind::get || header.kind == Kind::flush) {
    require_inside(*visit.window, header.offset, header.size);
    landings_[peer].after_earlier([this, peer, header, visit] {
      courier_.post(peer, {.kind = Kind::reply, .label = header.label},
                    visit.window->part(header.offset, header.size),
                    [visit](const std::exception_ptr&) {});
    });
  } else {
    serve_update(peer, header, postscript, visit);
  }
}

void WindowPost::serve_put(const Header& header, const Visit& visit, Body body) {
  WindowMemory& window = *visit.window;
  const int peer = body.peer();
  const std::uint32_t slot = label_of(header).number;
  const bool is_notified = header.kind == Kind::notified_put;
  require_inside(window, header.offset, body.size());
  if (is_notified && slot >= window.notices.slots()) {
    refuse(Fault::invalid_argument, "it names a notice that the window does not have");
  }
  Turns& turns = landings_[peer];
  if (turns.is_idle() && body.data() != nullptr && window.memory.device == nullptr) {
    std::copy_n(body.data(), body.size(), window.memory.start + header.offset);
    if (is_notified) {
      window.notices.add(peer, slot);
    }
    return;
  }
  const SegmentList part = window.part(header.offset, body.size());
  std::move(body).land(part, [take_turn = turns.reserve(), token = courier_.busy(), visit, peer,
                              slot, is_notified](const std::exception_ptr& failure) {
    take_turn([=] {
      if (failure) {
        visit.window->notices.end(peer, failure);
      } else if (is_notified) {
        visit.window->notices.add(peer, slot);
      }
    });
  });
}

void WindowPost::serve_update(int peer, const Header& header, Bytes operands, const Visit& visit) {
  AtomicUpdate change{header.scalar, header.reduction, header.kind == Kind::compare_exchange};
  require_valid(change.scalar, change.reduction);
  const std::size_t bytes = size_of(change.scalar);
  require_inside(*visit.window, header.offset, bytes);
  std::byte* const element = visit.window->memory.start + header.offset;
  if (operands.size() != change.operands.size() || visit.window->memory.device != nullptr ||
      reinterpret_cast<std::uintptr_t>(element) % bytes != 0) {
    refuse(Fault::invalid_argument, "it asks for an atomic that cannot be done");
  }
  std::ranges::copy(operands, change.operands.begin());
  landings_[peer].after_earlier([this, peer, header, visit, change, element, bytes] {
    const AtomicUpdate::Value previous = change.apply_to(element);
    if (label_of(header).number != no_question) {
      const auto kept = std::make_shared<AtomicUpdate::Value>(previous);
      courier_.post(peer, {.kind = Kind::reply, .label = header.label},
                    segments_of(std::span(*kept).first(bytes)),
                    [kept](const std::exception_ptr&) {});
    }
  });
}

void WindowPost::end_notices(int source, const std::exception_ptr& reason) {
  landings_[source].after_earlier([this, source, reason] {
    std::unique_lock hold(mutex_);
    ended_.try_emplace(source, reason);
    const auto windows = windows_;
    hold.unlock();
    for (const auto& [number, window] : windows) {
      window->notices.end(source, reason);
    }
  });
}

void WindowPost::on_loss(int peer, const std::exception_ptr& failure) {
  std::vector<Sequel> unanswered;
  {
    const std::scoped_lock hold(mutex_);
    std::erase_if(questions_, [&](const auto& entry) {
      if (entry.second.peer == peer) {
        unanswered.push_back(entry.second.sequel);
      }
      return entry.second.peer == peer;
    });
  }
  for (const Sequel& sequel : unanswered) {
    sequel(failure);
  }
}

}  // namespace weft::comm
