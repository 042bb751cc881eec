#pragma once

#include <cstdint>
#include <string_view>
#include <weft/comm/abi.hpp>

#include "runtime/trace/events.hpp"
#include "runtime/trace/trace.hpp"

/// Messages as events of a trace. These are what a program asks for, and not the letters that a
/// transport makes of them. Call them only while `trace::is_on()`.
namespace weft::comm {

class Channel;
class WindowState;

struct TracedMessage {
  abi::Action action{};
  const Channel& channel;
  const WindowState* window = nullptr;
  int peer = any_source;
  std::int64_t label = 0;
  std::size_t bytes = 0;
};

/// `subject` is any address that no other message has until this one's end.
void trace_start(const void* subject, const TracedMessage& message);
void trace_end(const void* subject, bool has_failed, const Status& result);

/// These are for what has just been done, all since `start`.
void trace_whole(const TracedMessage& message, trace::Time start);
void trace_active_arrival(const Channel& channel, int source, std::int64_t handler,
                          std::size_t bytes);
/// Gather-scatter's part for one neighbour.
void trace_slab_sent(const WindowState& window, int peer, std::size_t bytes, trace::Time start);
void trace_slab_arrival(const WindowState& window, int source);

}  // namespace weft::comm
