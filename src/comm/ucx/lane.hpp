#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "comm/ucx/context.hpp"
#include "comm/ucx/library.hpp"
#include "comm/ucx/peer.hpp"

namespace weft::comm::ucx {

class Lane;

/// What has to last as long as an operation. A lane reuses them.
struct Flight {
  /// Tells UCX of `segments`, and returns the buffer and the count to pass.
  std::pair<void*, std::size_t> describe(Segments segments, ucp_request_param_t& parameters);

  Lane* lane = nullptr;
  std::shared_ptr<Peer> peer;  ///< Null until UCX has returned from the call.
  Done done;
  std::optional<ucs_status_t> early_end;  ///< If UCX called back before it returned.
  std::vector<ucp_dt_iov_t> pieces;
  std::array<std::byte, sizeof(Envelope) + most_header_bytes> header;
};

inline ucs_memory_type_t memory_type_of(const Segment& segment) {
  return segment.device != nullptr ? UCS_MEMORY_TYPE_CUDA : UCS_MEMORY_TYPE_HOST;
}

/// A UCX worker, which one thread at a time holds.
class Lane {
 public:
  /// The lock remembers why it is held, since only two injectors are a reason for another lane.
  enum class Role : std::uint8_t { nobody, injector, other };

  class Hold {
   public:
    explicit Hold(Lane& lane, Role role = Role::other) : lane_(lane) {
      if (Role holder = Role::nobody;
          !lane.holder_.compare_exchange_strong(holder, role, std::memory_order_acquire)) {
        has_met_injector_ = holder == Role::injector;
        lane.wait_for_turn(role);
      }
    }
    Hold(const Hold&) = delete;
    Hold& operator=(const Hold&) = delete;
    ~Hold() { lane_.holder_.store(Role::nobody, std::memory_order_release); }

    [[nodiscard]] bool has_met_injector() const { return has_met_injector_; }

   private:
    Lane& lane_;
    bool has_met_injector_ = false;
    Hush hush_;
  };

  /// All the lanes of a station wake the `descriptor` of the first, which is given none.
  Lane(const Context& context, std::size_t number, int descriptor = -1);
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;
  ~Lane();

  [[nodiscard]] ucp_worker_h worker() const { return worker_; }

  /// Whether a thread holds it or waits for it. The poller then passes it by.
  [[nodiscard]] bool is_wanted() const {
    return holder_.load(std::memory_order_relaxed) != Role::nobody ||
           waiters_.load(std::memory_order_relaxed) != 0;
  }
  /// Whether it has something in flight, or has been used since a poll last found nothing to do.
  [[nodiscard]] bool is_active() const { return is_active_.load(std::memory_order_relaxed); }

  // The rest need a Hold.

  bool progress();

  /// Null if the peer is lost.
  ucp_ep_h endpoint(Peer& peer) {
    ucp_ep_h known = peer.endpoints[number_];
    return peer.is_lost ? nullptr : known != nullptr ? known : connect(peer);
  }
  /// `parameters` say where to. The peer is lost if that fails.
  ucp_ep_h connect(Peer& peer, ucp_ep_params_t parameters);
  [[nodiscard]] bool is_connected(const Peer& peer) const {
    return peer.endpoints[number_] != nullptr;
  }
  /// Fails what is in flight.
  void disconnect(Peer& peer);

  /// Has `call(endpoint, flight, parameters)` start an operation. Returns as a Transport does.
  template <class Call>
  bool start(Peer& peer, Done& done, Call call) {
    Flight& flight = spare_.empty() ? add_flight() : *spare_.back();
    ucp_request_param_t parameters;  // UCX reads only the fields in the mask.
    parameters.op_attr_mask = UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_USER_DATA;
    parameters.cb.send = on_end;
    parameters.user_data = &flight;
    is_active_.store(true, std::memory_order_relaxed);
    ucp_ep_h way = endpoint(peer);
    void* const request =
        way != nullptr ? call(way, flight, parameters) : UCS_STATUS_PTR(UCS_ERR_NOT_CONNECTED);
    return request == nullptr || follow(request, flight, peer, done);
  }
  /// Is done when the peer has all that was started before.
  bool flush(Peer& peer, Done& done);

  static void on_end(void* request, ucs_status_t status, void* flight) noexcept;

 private:
  void wait_for_turn(Role role);
  ucp_ep_h connect(Peer& peer);
  Flight& add_flight();
  bool follow(void* request, Flight& flight, Peer& peer, Done& done);

  alignas(64) std::atomic<Role> holder_ = Role::nobody;
  std::atomic<bool> is_active_ = false;
  std::atomic<int> waiters_ = 0;
  std::size_t number_;
  ucp_worker_h worker_ = nullptr;
  std::vector<Flight*> spare_;
  std::deque<Flight> flights_;
};

}  // namespace weft::comm::ucx
