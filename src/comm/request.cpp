#include "comm/request.hpp"

#include <array>
#include <thread>

#include "comm/error.hpp"
#include "comm/tracing.hpp"

namespace weft::comm {
namespace {

/// Such as "receive from rank 1, with tag 7".
std::string describe(const Request& request) {
  const Action action = request.action;
  std::string text(name_of(action));
  if (involves_all_ranks(action)) {
    return text;
  }
  const bool is_tagged =
      action == Action::send || action == Action::receive || action == Action::probe;
  const bool is_inward = action == Action::receive || action == Action::probe ||
                         action == Action::read || action == Action::read_some ||
                         action == Action::wait || action == Action::get;
  if (action == Action::wait) {
    text += fmt::format(" for notice {}", request.label);
  }
  text += is_inward ? " from " : " to ";
  text += request.peer == any_source ? "any rank" : fmt::format("rank {}", request.peer);
  if (request.window) {
    text += fmt::format(", in window {}", request.window->number());
  } else if (is_tagged) {
    text +=
        request.label == any_tag ? ", with any tag" : fmt::format(", with tag {}", request.label);
  }
  return text;
}

}  // namespace

std::string_view name_of(Action action) {
  constexpr std::array names{
      "send",         "receive",       "probe",   "active message", "write",
      "read",         "read",          "barrier", "all-reduce",     "put",
      "notified put", "wait",          "get",     "atomic",         "compare-exchange",
      "flush",        "gather-scatter"};
  return names.at(static_cast<std::size_t>(action));
}

Run::Run(const Request& request, OperationPtr operation)
    : request_(request),
      operation_(std::move(operation)),
      use_(request.users().take_if_open()),
      ticket_(use_ ? take_ticket() : 0) {}

Collectives::Ticket Run::take_ticket() const {
  if (request_.errand) {
    return request_.errand->take_ticket();
  }
  return request_.is_collective() ? request_.channel->collectives().take_ticket() : 0;
}

Run::~Run() {
  if (!operation_ || !operation_->claim()) {
    return;
  }
  if (ticket_ != 0) {
    request_.errand ? request_.errand->skip(ticket_)
                    : request_.channel->collectives().skip(ticket_);
  }
  operation_->end(failure(Fault::dependency_failed, any_source,
                          "the {} did not run, as a command before it failed",
                          name_of(request_.action)));
}

void Run::start() noexcept {
  if (!operation_->claim()) {
    return;
  }
  if (trace::is_on()) {
    const Segments data = request_.in.empty() ? request_.out : request_.in;
    trace_start(operation_.get(), {request_.action, *request_.channel, request_.window.get(),
                                   request_.peer, request_.label, size_of(data)});
    operation_->trace_its_end();
  }
  operation_->listing().name_message([this] { return describe(request_); });
  const Tally::Token use = std::move(use_);
  try {
    if (!use) {
      refuse(Fault::invalid_state, "cannot run the {}: its {} has been closed",
             name_of(request_.action), request_.window ? "window" : "communicator");
    }
    // Closing must wait for the end of these. What waits for a peer's move, it fails instead.
    if (request_.is_collective() || (request_.window && request_.action != Action::wait)) {
      operation_->keep(use);
    }
    if (request_.errand) {
      request_.errand->start(ticket_, operation_->ending());
    } else if (request_.window) {
      dispatch_to_window(operation_);
    } else {
      dispatch(operation_);
    }
    operation_->note_start();
  } catch (...) {
    if (!operation_->is_done()) {
      operation_->end(std::current_exception());
    }
  }
}

void Run::dispatch(const OperationPtr& operation) {
  const Request& request = request_;
  Channel& channel = *request.channel;
  const int peer = request.peer;
  const auto label = static_cast<std::uint64_t>(request.label);
  const Action action = request.action;
  if (action == Action::send || action == Action::send_active || action == Action::write) {
    if (const std::exception_ptr departure = channel.departure_of(peer)) {
      std::rethrow_exception(departure);
    }
  } else if (!request.is_collective()) {
    channel.watch(peer);
  }
  switch (action) {
    case Action::send:
      return channel.courier().post(peer, {.kind = Kind::tagged, .label = label}, request.in,
                                    operation->ending());
    case Action::receive:
      return channel.tagged().receive(operation, {peer, request.label}, request.out);
    case Action::probe:
      return channel.tagged().probe(operation, {peer, request.label});
    case Action::send_active:
      return channel.courier().post(peer, {.kind = Kind::active, .label = label}, request.in,
                                    operation->ending(), request.header);
    case Action::write:
      return channel.streams().write(operation, peer, request.in);
    case Action::read:
      return channel.streams().read(operation, peer, request.out, ByteStreams::Extent::all);
    case Action::read_some:
      return channel.streams().read(operation, peer, request.out, ByteStreams::Extent::some);
    case Action::barrier:
      return channel.collectives().start(operation, ticket_, Collectives::Purpose::barrier);
    default:
      return channel.collectives().start(
          operation, ticket_, Collectives::Purpose::all_reduce,
          {request.change.scalar, request.change.reduction, request.in, request.out});
  }
}

void Run::dispatch_to_window(const OperationPtr& operation) {
  const Request& request = request_;
  WindowState& window = *request.window;
  const Notice notice{static_cast<std::uint32_t>(request.label)};
  if (request.action == Action::wait) {
    if (window.try_take(request.peer, notice)) {
      return operation->succeed();
    }
    request.channel->watch(request.peer);
    return window.notices().wait(operation, request.peer, notice.slot);
  }
  if (request.peer == any_source) {
    return window.flush_all(operation->ending());
  }
  if (const Courier& courier = request.channel->courier(); courier.is_lost(request.peer)) {
    std::rethrow_exception(courier.loss_of(request.peer));  // Its memory may still be mapped.
  }
  WindowTarget& target = window.target(request.peer);
  switch (request.action) {
    case Action::put:
      return target.put(request.in, request.offset, std::nullopt, operation->ending());
    case Action::notified_put:
      return target.put(request.in, request.offset, notice, operation->ending());
    case Action::get:
      return target.get(request.out, request.offset, operation->ending());
    case Action::flush:
      return target.flush(operation->ending());
    default:
      return target.update(request.change, request.offset, request.out, operation->ending());
  }
}

bool cancel(Action action, Matcher::Key key, Channel& channel, const OperationPtr& operation) {
  const auto withdraw = [&] {
    // A handler must not wait for a thread that may need what it holds.
    while (!operation->has_started() && !Progress::is_polling()) {
      std::this_thread::yield();
    }
    switch (action) {
      case Action::receive:
      case Action::probe:
        return channel.tagged().withdraw(*operation, key);
      case Action::read:
      case Action::read_some:
        return channel.streams().withdraw(*operation);
      case Action::wait:
        return Notices::withdraw(*operation);
      default:
        return false;
    }
  };
  // The other ranks are counting on a collective.
  if (involves_all_ranks(action) || !(operation->claim() || withdraw())) {
    return false;
  }
  operation->succeed({.is_cancelled = true});
  return true;
}

}  // namespace weft::comm
