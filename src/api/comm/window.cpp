#include "api/comm/handles.hpp"
#include "api/comm/site.hpp"

namespace weft::comm::abi {
namespace {

Contribution contribution_from(const Piece& memory, const Where& where, const Channel& channel) {
  const Site site = Site::at(where);
  Located located = locate(memory, site);
  if (located.buffer) {
    // Peers go by its address, so it has to be current there, and to stay so.
    const core::Call::Use use{
        located.buffer, {memory.start, memory.bytes}, core::Access::modify, /*is_exact=*/false};
    const auto make = [&use] { return core::Call{[] { return nullptr; }, {use}}; };
    site.language->queue_of(site.queue)->require_running("make a window on");
    site.language->submit(site.queue, {"make a window", make}, {}).task->wait();
    return {located.segment, nullptr, nullptr, use};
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
    Channel& channel = channel_of(communicator);
    const Tally::Token token = use(channel.users());
    const auto contribute = [&] {
      return memory != nullptr ? contribution_from(*memory, *where, channel)
                               : Contribution::allocate(bytes);
    };
    std::shared_ptr<WindowState> window = channel.open_window(contribute, notices);
    *start = window->buffer_use() ? nullptr : window->memory().start;
    *made = new Window{std::move(window)};
  });
}

void weft_comm_close_window(Window* window) {
  const Closing manner = window->unwinding.manner();
  close_quietly([=] { std::unique_ptr<Window>(window)->state->close(manner); });
}

Result weft_comm_window_bytes(Window* window, int peer, std::size_t* bytes) {
  return boundary([&] {
    const WindowState& state = *live(window, "window").state;
    require_rank(state.channel(), peer);
    *bytes = state.listing_of(peer).bytes;
  });
}

}  // namespace weft::comm::abi
