#include "api/comm/handles.hpp"
#include "comm/ucx/ucx.hpp"

namespace weft::comm::abi {

struct Listener {
  std::unique_ptr<ucx::Listener> listener;
  std::string address = listener->address();
};

struct Request {
  std::unique_ptr<ucx::Request> request;
  std::string address = request->address();
};

namespace {

Clock::time_point deadline_after(std::int64_t timeout_ms) {
  const Duration timeout(std::max<std::int64_t>(timeout_ms, 0));
  return timeout > std::chrono::years(100) ? Clock::time_point::max() : Clock::now() + timeout;
}

/// The settings' choice is for jobs, and does not stand in the way of a connection.
void require_ucx_allowed(const Options& options) {
  const std::string_view named = options.transports;
  if (!transports_named(named).ucx) {
    refuse(Fault::unsupported, "connections need UCX, which the transports '{}' leave out", named);
  }
}

Communicator* open_connection(int rank, std::unique_ptr<Transport> transport, Duration deadline) {
  return new Communicator{open_channel({.rank = rank,
                                        .size = 2,
                                        .transport = std::move(transport),
                                        .reason = "connections go through UCX",
                                        .is_connection = true,
                                        .deadline = deadline})};
}

}  // namespace

Result weft_comm_connect(const char* address, std::int64_t timeout_ms, const Options* options,
                         Communicator** made) {
  return boundary([&] {
    Progress::require_may_wait();
    require_ucx_allowed(*options);
    const Duration deadline = deadline_in(*options);
    *made =
        open_connection(client_rank, ucx::connect(address, deadline_after(timeout_ms)), deadline);
  });
}

Result weft_comm_listen(const char* address, int backlog, Listener** made) {
  return boundary([&] {
    Progress::require_may_wait();
    if (backlog < 1) {
      refuse(Fault::invalid_argument, "the backlog must be at least 1, not {}", backlog);
    }
    *made = new Listener{ucx::listen(address, backlog)};
  });
}

void weft_comm_close_listener(Listener* listener) {
  close_quietly([listener] { delete listener; });
}

Result weft_comm_listener_address(Listener* listener, const char** address) {
  return boundary([&] { *address = live(listener, "listener").address.c_str(); });
}

Result weft_comm_next_request(Listener* listener, std::int64_t timeout_ms, Request** request) {
  return boundary([&] {
    Progress::require_may_wait();
    std::unique_ptr<ucx::Request> next =
        live(listener, "listener").listener->next(deadline_after(timeout_ms));
    *request = next ? new Request{std::move(next)} : nullptr;
  });
}

Result weft_comm_request_address(Request* request, const char** address) {
  return boundary([&] { *address = live(request, "request").address.c_str(); });
}

Result weft_comm_accept(Request* request, const Options* options, Communicator** made) {
  return boundary([&] {
    Progress::require_may_wait();
    require_ucx_allowed(*options);
    const Duration deadline = deadline_in(*options);
    std::unique_ptr<ucx::Request>& pending = live(request, "request").request;
    live(pending.get(), "request");
    *made = open_connection(server_rank, std::exchange(pending, nullptr)->accept(), deadline);
  });
}

void weft_comm_close_request(Request* request) {
  close_quietly([request] { delete request; });
}

}  // namespace weft::comm::abi
