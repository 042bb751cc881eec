#include "comm/ucx/lane.hpp"

#include <thread>
#include <utility>

#include "comm/progress.hpp"
#include "comm/ucx/station.hpp"

namespace weft::comm::ucx {
namespace {

std::string reason_for(ucs_status_t status) { return "UCX reports: " + explain(status); }

void on_failure(void* peer, ucp_ep_h /*endpoint*/, ucs_status_t status) noexcept {
  Peer& lost = *static_cast<Peer*>(peer);
  lost.station.lose(lost, reason_for(status));
}

}  // namespace

std::pair<void*, std::size_t> Flight::describe(Segments segments, ucp_request_param_t& parameters) {
  const Segment first = segments.empty() ? Segment{} : segments.front();
  parameters.op_attr_mask |= UCP_OP_ATTR_FIELD_MEMORY_TYPE;
  parameters.memory_type = memory_type_of(first);
  if (segments.size() <= 1) {
    return {first.start, first.size};
  }
  pieces.clear();
  for (const Segment& segment : segments) {
    pieces.push_back({segment.start, segment.size});
  }
  parameters.op_attr_mask |= UCP_OP_ATTR_FIELD_DATATYPE;
  parameters.datatype = ucp_dt_make_iov();
  return {pieces.data(), pieces.size()};
}

Lane::Lane(const Context& context, std::size_t number, int descriptor) : number_(number) {
  const Hush hush;
  ucp_worker_params_t parameters{};
  parameters.field_mask = UCP_WORKER_PARAM_FIELD_THREAD_MODE;
  parameters.thread_mode = UCS_THREAD_MODE_SERIALIZED;
  if (descriptor >= 0) {
    parameters.field_mask |= UCP_WORKER_PARAM_FIELD_EVENT_FD;
    parameters.event_fd = descriptor;
  }
  check(ucp_worker_create(context.get(), &parameters, &worker_), "make a worker");
}

Lane::~Lane() {
  const Hush hush;
  ucp_worker_destroy(worker_);
}

void Lane::wait_for_turn(Role role) {
  constexpr int spins_before_yielding = 200;  // About as long as a send over TCP.
  ++waiters_;
  for (int spins = 0;; ++spins) {
    Role holder = holder_.load(std::memory_order_relaxed);
    if (holder == Role::nobody &&
        holder_.compare_exchange_weak(holder, role, std::memory_order_acquire)) {
      break;
    }
    spins < spins_before_yielding ? core::relax() : std::this_thread::yield();
  }
  --waiters_;
}

bool Lane::progress() {
  const bool has_moved = ucp_worker_progress(worker_) != 0;
  is_active_.store(has_moved || spare_.size() != flights_.size(), std::memory_order_relaxed);
  return has_moved;
}

ucp_ep_h Lane::connect(Peer& peer) {
  ucp_ep_params_t parameters{};
  parameters.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS;
  parameters.address = reinterpret_cast<const ucp_address_t*>(peer.address.data());
  return connect(peer, parameters);
}

ucp_ep_h Lane::connect(Peer& peer, ucp_ep_params_t parameters) {
  parameters.field_mask |= UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE | UCP_EP_PARAM_FIELD_ERR_HANDLER;
  parameters.err_mode = UCP_ERR_HANDLING_MODE_PEER;
  parameters.err_handler = {on_failure, &peer};
  ucp_ep_h made = nullptr;
  if (const ucs_status_t status = ucp_ep_create(worker_, &parameters, &made); status != UCS_OK) {
    peer.station.lose(peer, reason_for(status));
    return nullptr;
  }
  Progress::stir();
  return peer.endpoints[number_] = made;
}

void Lane::disconnect(Peer& peer) {
  if (ucp_ep_h endpoint = std::exchange(peer.endpoints[number_], nullptr)) {
    ucp_request_param_t parameters{};
    parameters.op_attr_mask = UCP_OP_ATTR_FIELD_FLAGS;
    parameters.flags = UCP_EP_CLOSE_FLAG_FORCE;
    if (void* const request = ucp_ep_close_nbx(endpoint, &parameters); UCS_PTR_IS_PTR(request)) {
      ucp_request_free(request);
    }
    is_active_.store(true, std::memory_order_relaxed);
  }
}

bool Lane::flush(Peer& peer, Done& done) {
  return start(peer, done, [](ucp_ep_h endpoint, Flight&, ucp_request_param_t& parameters) {
    return ucp_ep_flush_nbx(endpoint, &parameters);
  });
}

Flight& Lane::add_flight() {
  Flight& flight = flights_.emplace_back();
  flight.lane = this;
  spare_.push_back(&flight);
  return flight;
}

bool Lane::follow(void* request, Flight& flight, Peer& peer, Done& done) {
  if (request == UCS_STATUS_PTR(UCS_ERR_NO_RESOURCE) && !done) {
    return false;  // It was asked to end at once or not to start.
  }
  if (UCS_PTR_IS_ERR(request) || flight.early_end) {
    const ucs_status_t status =
        std::exchange(flight.early_end, std::nullopt).value_or(UCS_PTR_RAW_STATUS(request));
    if (UCS_PTR_IS_PTR(request)) {
      ucp_request_free(request);
    }
    if (status != UCS_OK) {
      peer.station.lose(peer, reason_for(status), std::move(done));
    }
    return status == UCS_OK;
  }
  spare_.pop_back();
  flight.peer = peer.shared_from_this();
  flight.done = std::move(done);
  Progress::stir();
  return false;
}

void Lane::on_end(void* request, ucs_status_t status, void* flight) noexcept {
  Flight& ended = *static_cast<Flight*>(flight);
  const std::shared_ptr<Peer> peer = std::move(ended.peer);
  if (!peer) {
    ended.early_end = status;
    return;
  }
  ucp_request_free(request);
  Done done = std::exchange(ended.done, nullptr);
  ended.lane->spare_.push_back(&ended);
  if (status != UCS_OK) {
    peer->station.lose(*peer, reason_for(status), std::move(done));
  } else if (done) {
    Progress::later([done = std::move(done)] { done(true); });
  }
}

}  // namespace weft::comm::ucx
