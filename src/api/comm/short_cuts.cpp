#include "api/comm/short_cuts.hpp"

#include "api/comm/handles.hpp"
#include "api/comm/site.hpp"
#include "comm/tracing.hpp"

namespace weft::comm {
namespace {

using abi::Action;

bool is_reachable(Channel& channel, int peer) {
  return peer >= 0 && peer < channel.size() && !channel.courier().is_lost(peer);
}

const abi::Pieces& data_of(const abi::Operation& operation) {
  return operation.action == Action::get ? operation.out : operation.in;
}

bool try_send(const abi::Operation& operation, Kind kind) {
  if (operation.communicator == nullptr || operation.in.count != 1 ||
      operation.in.list->bytes > eager_limit || operation.label < 0 ||
      operation.immediate_bytes > header_limit) {
    return false;
  }
  Channel& channel = *operation.communicator->channel;
  const Tally::Token use = channel.users().take_if_open();
  const Bytes header(static_cast<const std::byte*>(operation.immediate), operation.immediate_bytes);
  return use && is_reachable(channel, operation.peer) && !channel.departure_of(operation.peer) &&
         channel.courier().try_post(
             operation.peer, {.kind = kind, .label = static_cast<std::uint64_t>(operation.label)},
             locate(*operation.in.list, Site{}).segment, header);
}

bool try_in_window(const abi::Operation& operation) {
  if (operation.window == nullptr) {
    return false;
  }
  WindowState& window = *operation.window->state;
  const Tally::Token use = window.users().take_if_open();
  const int peer = operation.peer;
  const auto notice = operation.action == Action::put || operation.action == Action::get
                          ? std::nullopt
                          : std::optional(Notice{static_cast<std::uint32_t>(operation.label)});
  if (!use || !is_reachable(window.channel(), peer) ||
      (notice && notice->slot >= window.notices().slots())) {
    return false;
  }
  if (operation.action == Action::wait) {
    return window.try_take(peer, *notice);
  }
  const abi::Pieces& data = data_of(operation);
  if (data.count != 1 || !window.listing_of(peer).holds(operation.offset, data.list->bytes)) {
    return false;
  }
  const Segment memory = locate(*data.list, Site{}).segment;
  WindowTarget& target = window.target(peer);
  return operation.action == Action::get ? target.try_get(memory, operation.offset)
                                         : target.try_put(memory, operation.offset, notice);
}

bool try_short_cut(const abi::Operation& operation) {
  if (Progress::is_inherited()) {
    return false;
  }
  switch (operation.action) {
    case Action::send:
      return try_send(operation, Kind::tagged);
    case Action::send_active:
      return try_send(operation, Kind::active);
    case Action::write:
      return try_send(operation, Kind::stream);
    case Action::put:
    case Action::notified_put:
    case Action::get:
    case Action::wait:
      return try_in_window(operation);
    default:
      return false;
  }
}

bool try_traced(const abi::Operation& operation) {
  const trace::Time start = trace::now();
  if (!try_short_cut(operation)) {
    return false;
  }
  const WindowState* const window =
      operation.window != nullptr ? operation.window->state.get() : nullptr;
  const abi::Pieces& data = data_of(operation);
  trace_whole(
      {operation.action, window != nullptr ? window->channel() : *operation.communicator->channel,
       window, operation.peer, operation.label, data.count == 1 ? data.list->bytes : 0},
      start);
  return true;
}

}  // namespace

bool try_at_once(const abi::Operation& operation) {
  return trace::is_on() ? try_traced(operation) : try_short_cut(operation);
}

}  // namespace weft::comm
