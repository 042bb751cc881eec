#pragma once

#include <weft/comm/types.hpp>

/// How <weft/comm.hpp> reaches libweft-comm. It is not for direct use. Programs that were built
/// against it must keep running, so nothing here changes: what is new gets a new name or action.
namespace weft::comm::abi {

struct Communicator;
struct Event;
struct Group;
struct Listener;
struct Message;
struct Request;
struct Window;

/// Null if a call succeeded. Otherwise it lasts until the thread's next call, as do texts.
using Result = const struct Failure*;

struct Failure {
  Fault fault;
  int rank;
  const char* message;
};

/// `bytes` at the address `start`, or at the offset `start` of a cl_mem.
struct Piece {
  void* buffer;
  std::uintptr_t start;
  std::size_t bytes;
};

struct Pieces {
  const Piece* list;
  std::size_t count;
};

struct Where {
  enum class Kind : std::uint8_t { host, cuda, opencl, group, sycl };

  Kind kind;
  void* handle;
  void* const* after;  ///< The handles of cl_events or of sycl::events.
  std::size_t after_count;
};

struct Options {
  const char* transports;
  std::int64_t deadline_ms;  ///< 0 for that of the settings.
};

enum class Action : std::uint8_t {
  send,
  receive,
  probe,
  send_active,
  write,
  read,
  read_some,
  barrier,
  all_reduce,
  put,
  notified_put,
  wait,
  get,
  atomic,
  compare_exchange,
  flush,
  gather_scatter,  ///< Has a function of its own.
};

struct Operation {
  Action action;
  Scalar scalar;
  Reduction reduction;
  int peer;
  std::int64_t label;  ///< A tag, a handler's number or a notice's slot.
  Communicator* communicator;
  Window* window;
  std::size_t offset;  ///< In bytes.
  Pieces in;
  Pieces out;
  const void* immediate;  ///< Copied at once: a header, or the operands of an atomic.
  std::size_t immediate_bytes;
};

/// Called until `release` is, on any thread. A callback may be given a failure instead.
struct Callback {
  void (*call)(void* state, const void* argument, Result failure);
  void (*release)(void* state);
  void* state;
};

struct Delivery {
  Message* message;
  int source;
  const void* header;
  std::size_t header_bytes;
  const void* data;  ///< Null past `eager_limit`.
  std::size_t bytes;
};

struct Route {
  const char* messages;
  const char* windows;
  const char* reason;
};

extern "C" {
#pragma GCC visibility push(default)

/// With no `mpi_comm`, it is MPI_COMM_WORLD, and MPI is started if need be.
Result weft_comm_open(const void* mpi_comm, std::size_t mpi_comm_bytes, const Options* options,
                      Communicator** made);
Result weft_comm_connect(const char* address, std::int64_t timeout_ms, const Options* options,
                         Communicator** made);
void weft_comm_close(Communicator* communicator);
Result weft_comm_place(Communicator* communicator, int* rank, int* size);
Result weft_comm_route(Communicator* communicator, int peer, Route* route);
Result weft_comm_try_probe(Communicator* communicator, int source, Tag tag, Status* status,
                           bool* is_there);
/// The callback's argument is a Delivery.
Result weft_comm_set_handler(Communicator* communicator, std::uint32_t number, Callback handler);
/// The callback's argument is a Status.
Result weft_comm_accept_message(Message* message, Pieces into, Callback landed);
void weft_comm_set_waiting(Waiting waiting);

/// With no `memory`, Weft allocates `bytes`. `start` is null for a cl_mem.
Result weft_comm_open_window(Communicator* communicator, const Piece* memory, const Where* where,
                             std::size_t bytes, std::uint32_t notices, Window** made, void** start);
void weft_comm_close_window(Window* window);
Result weft_comm_window_bytes(Window* window, int peer, std::size_t* bytes);

/// `event` is null if the operation is over and has nothing to tell.
Result weft_comm_submit(const Operation* operation, const Where* where, Event** event);
Result weft_comm_open_group(const Where* where, Group** made);
Result weft_comm_submit_group(Group* group, Event** event);
void weft_comm_close_group(Group* group);

Result weft_comm_wait(Event* event, Status* status);
Result weft_comm_is_done(Event* event, bool* is_done);
Result weft_comm_cancel(Event* event, bool* was_in_time);
Result weft_comm_hold_back(Event* event, const Where* where);
Result weft_comm_opencl_event(Event* event, void** made);
Result weft_comm_sycl_event(Event* event, void** made);
void weft_comm_release_event(Event* event);

Result weft_comm_listen(const char* address, int backlog, Listener** made);
void weft_comm_close_listener(Listener* listener);
Result weft_comm_listener_address(Listener* listener, const char** address);
/// `request` is null if none came in time.
Result weft_comm_next_request(Listener* listener, std::int64_t timeout_ms, Request** request);
Result weft_comm_request_address(Request* request, const char** address);
Result weft_comm_accept(Request* request, const Options* options, Communicator** made);
/// Rejects it, unless it was accepted.
void weft_comm_close_request(Request* request);

#pragma GCC visibility pop
}

}  // namespace weft::comm::abi
