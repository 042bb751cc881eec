#include "comm/tracing.hpp"

#include "comm/request.hpp"

namespace weft::comm {
namespace {

using Role = trace::MessageBegan::Role;

/// `sending` is the action at the other end, or at this one.
std::uint64_t route_of(const Channel& channel, const WindowState* window, Action sending) {
  const std::uint64_t number = window != nullptr ? window->number() : 0;
  return channel.identity() ^ (number << 8) ^ static_cast<std::uint64_t>(sending);
}

trace::MessageBegan facts_of(const TracedMessage& message) {
  const auto [role, sending] = [&]() -> std::pair<Role, Action> {
    switch (message.action) {
      case Action::send:
      case Action::send_active:
      case Action::notified_put:
        return {Role::sends, message.action};
      case Action::receive:
        return {Role::receives, Action::send};
      case Action::wait:
        return {Role::receives, Action::notified_put};
      default:
        return {Role::other, message.action};
    }
  }();
  const bool has_label = role != Role::other || message.action == Action::probe;
  return {.route = route_of(message.channel, message.window, sending),
          .rank = message.channel.rank(),
          .peer = involves_all_ranks(message.action) ? any_source : message.peer,
          .label = has_label ? message.label : any_tag,
          .bytes = message.bytes,
          // The two ends of a connection have no name for it in common.
          .role = message.channel.is_connection() ? Role::other : role};
}

void emit_whole(std::string_view kind, trace::MessageBegan facts, trace::Time start,
                trace::Time end) {
  facts.id = reinterpret_cast<std::uintptr_t>(&facts);
  trace::emit({start, facts, kind});
  trace::emit({end, trace::MessageEnded{.id = facts.id}});
}

void emit_arrival(std::string_view kind, const TracedMessage& sent) {
  trace::MessageBegan facts = facts_of(sent);
  facts.role = facts.role == Role::sends ? Role::receives : Role::other;
  const trace::Time moment = trace::now();
  emit_whole(kind, facts, moment, moment);
}

}  // namespace

void trace_start(const void* subject, const TracedMessage& message) {
  trace::MessageBegan facts = facts_of(message);
  facts.id = reinterpret_cast<std::uintptr_t>(subject);
  trace::emit({trace::now(), facts, name_of(message.action)});
}

void trace_end(const void* subject, bool has_failed, const Status& result) {
  const trace::Ending ending = has_failed            ? trace::Ending::failed
                               : result.is_cancelled ? trace::Ending::skipped
                                                     : trace::Ending::succeeded;
  trace::emit({trace::now(), trace::MessageEnded{reinterpret_cast<std::uintptr_t>(subject),
                                                 result.tag, result.bytes, result.source, ending}});
}

void trace_whole(const TracedMessage& message, trace::Time start) {
  emit_whole(name_of(message.action), facts_of(message), start, trace::now());
}

void trace_active_arrival(const Channel& channel, int source, std::int64_t handler,
                          std::size_t bytes) {
  emit_arrival("active message arrives",
               {Action::send_active, channel, nullptr, source, handler, bytes});
}

void trace_slab_sent(const WindowState& window, int peer, std::size_t bytes, trace::Time start) {
  emit_whole("gather-scatter put",
             facts_of({Action::notified_put, window.channel(), &window, peer, any_tag, bytes}),
             start, trace::now());
}

void trace_slab_arrival(const WindowState& window, int source) {
  emit_arrival("gather-scatter put arrives",
               {Action::notified_put, window.channel(), &window, source, any_tag});
}

}  // namespace weft::comm
