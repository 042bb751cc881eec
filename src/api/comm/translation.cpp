#include "api/comm/translation.hpp"

#include <algorithm>

#include "api/comm/handles.hpp"

namespace weft::comm {
namespace {

bool is_one_sided(Action action) { return action >= Action::put; }

void require_inside(const Request& request, std::size_t bytes) {
  const WindowState::Listing& listing = request.window->listing_of(request.peer);
  if (!listing.holds(request.offset, bytes)) {
    blame(Fault::outside_window, request.peer,
          "the {} of {} bytes at byte {} is outside the window of rank {}, which has {}",
          name_of(request.action), bytes, request.offset, request.peer, listing.bytes);
  }
}

void require_slot(const Request& request) {
  if (const std::uint32_t slots = request.window->notices().slots(); request.label >= slots) {
    refuse(Fault::invalid_argument, "there is no notice {}: the window was made with {}",
           request.label, slots);
  }
}

void check_atomic(const Request& request) {
  const AtomicUpdate& change = request.change;
  const WindowState::Listing& listing = request.window->listing_of(request.peer);
  const std::size_t bytes = size_of(change.scalar);
  require_valid(change.scalar, change.reduction);
  require_inside(request, bytes);
  if (!request.out.empty() && size_of(request.out) != bytes) {
    refuse(Fault::invalid_argument, "the previous value of an atomic takes one element, not {}",
           size_of(request.out) / bytes);
  }
  if (listing.is_on_device) {
    refuse(Fault::unsupported,
           "atomics need host memory, and the window of rank {} is in a device's own",
           request.peer);
  }
  if ((listing.misalignment + request.offset) % bytes != 0) {
    refuse(Fault::invalid_argument,
           "the window of rank {} is not aligned for an atomic of {} bytes", request.peer, bytes);
  }
}

void check_one_sided(const Request& request) {
  if (request.action != Action::flush || request.peer != any_source) {
    require_rank(*request.channel, request.peer);
  }
  switch (request.action) {
    case Action::notified_put:
      require_slot(request);
      [[fallthrough]];
    case Action::put:
      return require_inside(request, size_of(request.in));
    case Action::get:
      return require_inside(request, size_of(request.out));
    case Action::wait:
      return require_slot(request);
    case Action::flush:
      return;
    default:
      return check_atomic(request);
  }
}

void check_all_reduce(const Request& request) {
  const AtomicUpdate& change = request.change;
  require_valid(change.scalar, change.reduction);
  if (change.reduction == Reduction::replace) {
    refuse(Fault::invalid_argument, "Reduction::replace is for atomics, and not for all_reduce");
  }
  if (size_of(request.in) != size_of(request.out)) {
    refuse(Fault::invalid_argument, "an all-reduce of {} values has room for {}",
           size_of(request.in) / size_of(change.scalar),
           size_of(request.out) / size_of(change.scalar));
  }
}

void check_two_sided(const Request& request) {
  switch (request.action) {
    case Action::receive:
    case Action::probe:
      return require_source_and_tag(*request.channel, request.peer, request.label);
    case Action::all_reduce:
      return check_all_reduce(request);
    case Action::barrier:
      return;
    default:
      require_rank(*request.channel, request.peer);
      if (request.label < 0) {
        refuse(Fault::invalid_argument, "cannot send with the tag {}: it is negative",
               request.label);
      }
  }
}

void take_immediate(const abi::Operation& operation, Request& request) {
  const Bytes bytes(static_cast<const std::byte*>(operation.immediate), operation.immediate_bytes);
  if (operation.action != Action::send_active) {
    std::copy_n(bytes.begin(), std::min(bytes.size(), request.change.operands.size()),
                request.change.operands.begin());
  } else if (bytes.size() <= header_limit) {
    request.header.assign(bytes.begin(), bytes.end());
  } else {
    refuse(Fault::invalid_argument, "the header of an active message can have {} bytes, not {}",
           header_limit, bytes.size());
  }
}

}  // namespace

Request translate(const abi::Operation& operation, const Site& site,
                  std::vector<core::Call::Use>& uses) {
  Progress::require_own_process();
  if (operation.action > Action::flush) {
    refuse(Fault::unsupported, "the program was built for a later release of Weft");
  }
  Request request{.action = operation.action,
                  .peer = operation.peer,
                  .label = operation.label,
                  .offset = operation.offset,
                  .in = locate(operation.in, site, core::Access::read, uses),
                  .out = locate(operation.out, site, core::Access::modify, uses),
                  .change = {operation.scalar, operation.reduction,
                             operation.action == Action::compare_exchange}};
  take_immediate(operation, request);
  if (is_one_sided(operation.action)) {
    request.window = live(operation.window, "window").state;
    request.channel = request.window->channel().shared_from_this();
    check_one_sided(request);
    if (const auto& use = request.window->buffer_use();
        use && site.has_buffers && operation.action == Action::wait &&
        site.place() == request.window->memory().device) {
      uses.push_back(*use);  // The notice says that the buffer has changed there.
    }
  } else {
    request.channel = live(operation.communicator, "communicator").channel;
    check_two_sided(request);
  }
  // A handler cannot know that another thread is closing, and must not throw. Its event fails.
  if (request.users().is_closed() && !Progress::is_polling()) {
    refuse_closed();
  }
  return request;
}

}  // namespace weft::comm
