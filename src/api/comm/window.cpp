#include "api/comm/handles.hpp"
#include "api/comm/site.hpp"

namespace weft::comm::abi {
namespace {

Contribution contribution_from(const Piece& memory, const Where& where, const Channel& channel) {
  const Site site = Site::at(where);
  Located located = locate(memory, site);
  if (located.buffer) {
    // Peers go by its address, so it has to be current there, and to stay so.
    const core::Call::Use use{located.buffer, {memory.start, memory.bytes}, core::Access::modify};
    const auto make = [&use] { return core::Call{[] { return nullptr; }, {use}}; };
    site.language->submit(site.queue, {"make a window", make}, {})->wait();
    return {located.segment, nullptr, std::move(located.buffer)};
  }
  const bool is_of_use_to_share =
      located.block && located.segment.device == nullptr && channel.neighbours().has_any();
  return {located.segment, is_of_use_to_share ? located.block->share() : nullptr,
          std::move(located.block)};
}

}  // namespace

Result weft_comm_open_window(Communicator* communicator, const Piece* memory, const Where* where,
                             std::size_t bytes, std::uint32_t notices, Window** made,
                             void** start) {
  return boundary([&] {
    Progress::require_may_wait();
    Channel& channel = *live(communicator, "communicator").channel;
    const Tally::Token token = use(channel);
    if (notices > WindowState::most_notices) {
      refuse(Fault::invalid_argument, "a window can have {} notices, not {}",
             WindowState::most_notices, notices);
    }
    Contribution contribution;
    try {
      contribution = memory != nullptr ? contribution_from(*memory, *where, channel)
                                       : Contribution::allocate(bytes);
    } catch (...) {
      // What ranks give differs, so the others may well be waiting.
      channel.collectives().skip(channel.collectives().take_ticket());
      throw;
    }
    *start = memory != nullptr && memory->buffer != nullptr ? nullptr : contribution.memory.start;
    *made = new Window{channel.open_window(std::move(contribution), notices)};
  });
}

void weft_comm_close_window(Window* window) {
  // A rank that is unwinding from an error of its own would wait for peers that are waiting for it.
  const bool is_orderly = std::uncaught_exceptions() <= window->exceptions_at_making;
  close_quietly([=] { std::unique_ptr<Window>(window)->state->close(is_orderly); });
}

Result weft_comm_window_bytes(Window* window, int peer, std::size_t* bytes) {
  return boundary([&] {
    const WindowState& state = *live(window, "window").state;
    require_rank(state.channel(), peer);
    *bytes = state.listing_of(peer).bytes;
  });
}

}  // namespace weft::comm::abi
