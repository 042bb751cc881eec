#pragma once

#include <chrono>
#include <cstring>
#include <optional>
#include <string>
#include <weft/comm/data.hpp>
#include <weft/comm/event.hpp>

namespace weft::comm {

/// What is left empty comes from the settings.
struct Options {
  std::string transports = {};  ///< As for WEFT_COMM_TRANSPORTS, such as "shm,ucx".
  /// A peer that does not answer for this long counts as lost.
  std::chrono::milliseconds deadline = {};

  [[nodiscard]] abi::Options to_abi() const { return {transports.c_str(), deadline.count()}; }
};

/// Which transports reach a peer, and why.
struct Route {
  std::string messages;
  std::string windows;
  std::string reason;
};

/// An active message, for as long as its handler runs.
class Message {
 public:
  explicit Message(const abi::Delivery& delivery) : delivery_(delivery) {}
  Message(const Message&) = delete;
  Message& operator=(const Message&) = delete;

  [[nodiscard]] int source() const { return delivery_.source; }
  [[nodiscard]] std::size_t bytes() const { return delivery_.bytes; }
  [[nodiscard]] std::span<const std::byte> header() const {
    return {static_cast<const std::byte*>(delivery_.header), delivery_.header_bytes};
  }

  /// Otherwise the data is not at hand, and is dropped unless it is received.
  [[nodiscard]] bool is_eager() const { return bytes() <= eager_limit; }
  [[nodiscard]] std::span<const std::byte> data() const {
    if (!is_eager()) {
      throw Error(Fault::invalid_state, "a message past eager_limit has to be received");
    }
    return {static_cast<const std::byte*>(delivery_.data), bytes()};
  }

  /// Fetches the data, and later calls `landed(error)` as it would a handler. `error` is null if
  /// all went well.
  template <std::invocable<const Error*> Landed>
  void receive(const Out& into, Landed landed) {
    auto call = [landed = std::move(landed)](const Status*, abi::Result failure) mutable {
      const auto error = failure ? std::optional(detail::error_from(*failure)) : std::nullopt;
      landed(error ? &*error : nullptr);
    };
    detail::check(abi::weft_comm_accept_message(delivery_.message, into.pieces(),
                                                detail::callback<Status>(std::move(call))));
  }

 private:
  abi::Delivery delivery_;
};

/// Ranks that talk to each other. Any number of threads may use one at once.
///
/// What one rank sends to another arrives in the order in which the operations started. Making and
/// destroying a communicator are collective, and collectives match in the order of their calls.
class Communicator {
 public:
  /// The ranks of an MPI_Comm, which may be freed afterwards.
  template <class MpiComm>
    requires std::is_pointer_v<MpiComm> || std::same_as<MpiComm, int>
  explicit Communicator(MpiComm comm, const Options& options = {})
      : Communicator(open(&comm, sizeof comm, options)) {}

  /// All the ranks that the launcher started, or this process alone. Starts MPI if the program has
  /// not, and then also finalises it at exit.
  static Communicator world(const Options& options = {}) {
    return Communicator(open(nullptr, 0, options));
  }

  explicit Communicator(abi::Communicator* handle) : handle_(handle) {
    detail::check(abi::weft_comm_place(handle, &rank_, &size_));
  }

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] abi::Communicator* handle() const { return handle_.get(); }

  [[nodiscard]] Route route_to(int peer) const {
    const auto route = detail::get<abi::Route>(abi::weft_comm_route, handle(), peer);
    return {route.messages, route.windows, route.reason};
  }

  /// Ends when `data` may be changed, which past `eager_limit` can be as late as the receive.
  Event send(const In& data, int peer, Tag tag, On on = {}) {
    return submit(abi::Action::send, peer, tag, data.pieces(), {}, on);
  }
  /// The message may be shorter than `into`.
  Event receive(const Out& into, int source, Tag tag, On on = {}) {
    return submit(abi::Action::receive, source, tag, {}, into.pieces(), on);
  }
  /// Ends when such a receive would find a message, and leaves that in place.
  Event probe(int source, Tag tag, On on = {}) {
    return submit(abi::Action::probe, source, tag, {}, {}, on);
  }
  [[nodiscard]] std::optional<Status> try_probe(int source, Tag tag) {
    Status status;
    const bool is_there =
        detail::get<bool>(abi::weft_comm_try_probe, handle(), source, tag, &status);
    return is_there ? std::optional(status) : std::nullopt;
  }

  /// Handlers run one at a time on any thread. They may start operations, but not wait or throw.
  /// Messages that come before their handler is set are kept for it.
  template <std::invocable<Message&> Handler>
  void set_handler(std::uint32_t number, Handler handler) {
    auto call = [handler = std::move(handler)](const abi::Delivery* delivery, abi::Result) mutable {
      Message message(*delivery);
      handler(message);
    };
    detail::check(abi::weft_comm_set_handler(handle(), number,
                                             detail::callback<abi::Delivery>(std::move(call))));
  }
  /// `header` is copied at once.
  Event send_active(std::uint32_t handler, std::span<const std::byte> header, const In& data,
                    int peer, On on = {}) {
    abi::Operation operation = describe(abi::Action::send_active, peer, handler, data.pieces(), {});
    operation.immediate = header.data();
    operation.immediate_bytes = header.size();
    return detail::submit(operation, on);
  }

  /// Adds to the stream of bytes from this rank to `peer`.
  Event write(const In& data, int peer, On on = {}) {
    return submit(abi::Action::write, peer, 0, data.pieces(), {}, on);
  }
  /// Fills `into`, unless the peer closes its communicator first.
  Event read(const Out& into, int peer, On on = {}) {
    return submit(abi::Action::read, peer, 0, {}, into.pieces(), on);
  }
  /// Ends as soon as it has any bytes, or with none if the peer has closed its communicator.
  Event read_some(const Out& into, int peer, On on = {}) {
    return submit(abi::Action::read_some, peer, 0, {}, into.pieces(), on);
  }

  Event barrier(On on = {}) { return submit(abi::Action::barrier, 0, 0, {}, {}, on); }

  /// Every rank gets the same bits, on every run and transport. `in` may be `out` itself.
  template <class Memory,
            detail::Number T = typename detail::Element<std::remove_cvref_t<Memory>>::Type>
  Event all_reduce(const Data<const std::type_identity_t<T>>& in, Memory&& out, Reduction reduction,
                   On on = {}) {
    const Data<T> result = std::forward<Memory>(out);
    abi::Operation operation =
        describe(abi::Action::all_reduce, 0, 0, in.pieces(), result.pieces());
    operation.scalar = detail::scalar_of<T>();
    operation.reduction = reduction;
    return detail::submit(operation, on);
  }

 private:
  static abi::Communicator* open(const void* comm, std::size_t bytes, const Options& options) {
    const abi::Options plain = options.to_abi();
    return detail::get<abi::Communicator*>(abi::weft_comm_open, comm, bytes, &plain);
  }

  [[nodiscard]] abi::Operation describe(abi::Action action, int peer, Tag label, abi::Pieces in,
                                        abi::Pieces out) const {
    return {action, {}, {}, peer, label, handle(), nullptr, 0, in, out, nullptr, 0};
  }

  Event submit(abi::Action action, int peer, Tag label, abi::Pieces in, abi::Pieces out,
               const On& on) {
    return detail::submit(describe(action, peer, label, in, out), on);
  }

  detail::Owner<abi::Communicator, abi::weft_comm_close> handle_;
  int rank_ = 0;
  int size_ = 0;
};

}  // namespace weft::comm
