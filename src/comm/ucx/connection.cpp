#include <algorithm>
#include <deque>
#include <mutex>
#include <utility>

#include "comm/error.hpp"
#include "comm/ucx/cards.hpp"
#include "comm/ucx/link.hpp"
#include "comm/ucx/ucx.hpp"

/// UCX's connection manager lets every client in, and the server's first message is its verdict. So
/// a request needs nothing of its listener, a client that gives up leaves the backlog, and a
/// refusal cannot be mistaken for a closed port.
namespace weft::comm::ucx {
namespace {

enum class Verdict : std::uint8_t { accepted, rejected, backlog_full, listener_closed };

struct Client {
  std::shared_ptr<Peer> peer;
  std::string address;
};

void tell(Peer& client, Verdict verdict) {
  Done nothing;  // A failure is the client's loss, and is reported as that.
  std::ignore =
      client.station.send(client, {.source = server_rank}, bytes_of(verdict), {}, nothing);
}

void turn_away(Station& station, const std::vector<std::shared_ptr<Peer>>& clients,
               Verdict verdict) {
  for (const auto& client : clients) {
    tell(*client, verdict);
  }
  station.take_leave(clients);
}

ucs_sock_addr_t for_ucx(const Address& address) { return {address.get(), address.size()}; }

/// Null if the address is not one of this host's.
std::shared_ptr<Station> station_at(const Address& own) {
  if (own.is_ipv6_loopback() && version() < std::pair(1U, 14U)) {
    refuse(Fault::unsupported,
           "UCX {}.{} cannot use the address ::1. Use 127.0.0.1, another IPv6 address or UCX 1.14 "
           "or later",
           version().first, version().second);
  }
  const auto card = own.is_wildcard() ? std::string() : card_with(own, ip_cards());
  return card ? Station::get({.is_for_connections = true, .card = *card, .is_ipv6 = own.is_ipv6()})
              : nullptr;
}

class WaitingClient final : public Request {
 public:
  WaitingClient(std::shared_ptr<Station> station, Client client)
      : station_(std::move(station)), client_(std::move(client)) {}
  WaitingClient(const WaitingClient&) = delete;
  WaitingClient& operator=(const WaitingClient&) = delete;

  ~WaitingClient() override {
    if (client_.peer && !Progress::is_inherited()) {
      turn_away(*station_, {client_.peer}, Verdict::rejected);
    }
  }

  [[nodiscard]] std::string address() const override { return client_.address; }

  std::unique_ptr<Transport> accept() override {
    const std::shared_ptr<Peer> peer = std::move(client_.peer);
    std::unique_ptr<Link> link;
    {
      const Lane::Hold hold(station_->home());
      link = std::make_unique<Link>(peer, server_rank);
    }
    tell(*peer, Verdict::accepted);
    return link;
  }

 private:
  std::shared_ptr<Station> station_;
  Client client_;
};

class Door final : public Listener {
 public:
  Door(std::shared_ptr<Station> station, const Address& address, int backlog)
      : station_(std::move(station)), backlog_(backlog) {
    ucp_listener_params_t parameters{};
    parameters.field_mask =
        UCP_LISTENER_PARAM_FIELD_SOCK_ADDR | UCP_LISTENER_PARAM_FIELD_CONN_HANDLER;
    parameters.sockaddr = for_ucx(address);
    parameters.conn_handler = {on_knock, this};
    const Lane::Hold hold(station_->home());
    const ucs_status_t status =
        ucp_listener_create(station_->home().worker(), &parameters, &handle_);
    if (status != UCS_OK) {
      const std::string why = explain(status);
      refuse(Fault::system, "cannot listen at {}: {}", address.text(),
             status == UCS_ERR_BUSY ? "the port is already in use" : why);
    }
  }
  Door(const Door&) = delete;
  Door& operator=(const Door&) = delete;

  ~Door() override {
    if (Progress::is_inherited()) {
      return;
    }
    {
      const Lane::Hold hold(station_->home());
      ucp_listener_destroy(handle_);
    }
    std::vector<std::shared_ptr<Peer>> clients(waiting_.size());
    std::ranges::transform(waiting_, clients.begin(), &Client::peer);
    turn_away(*station_, clients, Verdict::listener_closed);
  }

  [[nodiscard]] std::string address() const override {
    ucp_listener_attr_t attributes{};
    attributes.field_mask = UCP_LISTENER_ATTR_FIELD_SOCKADDR;
    const Lane::Hold hold(station_->home());
    check(ucp_listener_query(handle_, &attributes), "give a listener's address");
    return Address(attributes.sockaddr).text();
  }

  std::unique_ptr<Request> next(Clock::time_point deadline) override {
    std::unique_ptr<Request> request;
    const auto has_request = [&] {
      const std::scoped_lock lock(mutex_);
      while (!request && !waiting_.empty()) {
        if (!waiting_.front().peer->is_lost) {
          request = std::make_unique<WaitingClient>(station_, std::move(waiting_.front()));
        }
        waiting_.pop_front();
      }
      return request != nullptr;
    };
    Progress::wait_until(has_request, deadline);
    return request;
  }

 private:
  static void on_knock(ucp_conn_request_h request, void* door) noexcept {
    ucp_conn_request_attr_t attributes{};
    attributes.field_mask = UCP_CONN_REQUEST_ATTR_FIELD_CLIENT_ADDR;
    ucp_conn_request_query(request, &attributes);
    ucp_ep_params_t parameters{};
    parameters.field_mask = UCP_EP_PARAM_FIELD_CONN_REQUEST;
    parameters.conn_request = request;
    Door& self = *static_cast<Door*>(door);
    self.admit(
        {self.station_->peer_through(parameters), Address(attributes.client_address).text()});
  }

  void admit(Client client) {
    const std::scoped_lock lock(mutex_);
    if (waiting_.size() >= backlog_) {
      std::erase_if(waiting_, [](const Client& other) { return other.peer->is_lost.load(); });
    }
    if (waiting_.size() < backlog_) {
      waiting_.push_back(std::move(client));
      return;
    }
    Progress::later([station = station_, peer = std::move(client.peer)] {
      turn_away(*station, {peer}, Verdict::backlog_full);
    });
  }

  std::shared_ptr<Station> station_;
  std::size_t backlog_;
  ucp_listener_h handle_ = nullptr;
  std::mutex mutex_;
  std::deque<Client> waiting_;
};

void refuse_unless_accepted(Bytes verdict, const Address& server) {
  switch (verdict.size() == 1 ? static_cast<Verdict>(verdict.front()) : Verdict::rejected) {
    case Verdict::accepted:
      return;
    case Verdict::backlog_full:
      refuse(Fault::rejected, "the server at {} rejected the connection, as its backlog is full",
             server.text());
    case Verdict::listener_closed:
      refuse(Fault::rejected, "the server at {} rejected the connection, as it stopped listening",
             server.text());
    default:
      refuse(Fault::rejected, "the server at {} rejected the connection", server.text());
  }
}

std::unique_ptr<Transport> connect_to(const Address& server, Clock::time_point deadline) {
  const std::shared_ptr<Station> station = station_at(server.source());
  if (!station) {
    refuse(Fault::unreachable, "cannot connect to {}: no network card leads there", server.text());
  }
  ucp_ep_params_t parameters{};
  parameters.field_mask = UCP_EP_PARAM_FIELD_FLAGS | UCP_EP_PARAM_FIELD_SOCK_ADDR;
  parameters.flags = UCP_EP_PARAMS_FLAGS_CLIENT_SERVER;
  parameters.sockaddr = for_ucx(server);
  std::shared_ptr<Peer> peer;
  std::unique_ptr<Link> link;
  {
    const Lane::Hold hold(station->home());
    peer = station->peer_through(parameters);
    link = std::make_unique<Link>(peer, client_rank);
  }

  std::optional<std::vector<std::byte>> verdict;
  const auto is_decided = [&] {
    const Lane::Hold hold(station->home());
    if (!verdict) {
      verdict = link->mailbox().take_first_header();
    }
    return verdict || peer->is_buried;
  };
  try {
    if (!Progress::wait_until(is_decided, deadline)) {
      refuse(Fault::unreachable, "cannot connect to {}: no server accepted before the timeout",
             server.text());
    }
    if (!verdict) {
      refuse(Fault::unreachable,
             "cannot connect to {}: no server is listening there, or it has ended ({})",
             server.text(), peer->reason);
    }
    refuse_unless_accepted(*verdict, server);
  } catch (...) {
    station->lose(*peer, "the connection was not made");
    throw;
  }
  return link;
}

}  // namespace

std::unique_ptr<Listener> listen(const std::string& address, int backlog) {
  for (const Address& own : Address::resolve(address)) {
    if (std::shared_ptr<Station> station = station_at(own)) {
      return std::make_unique<Door>(std::move(station), own, backlog);
    }
  }
  refuse(Fault::invalid_argument,
         "cannot listen at {}: no network card of this host has that address", address);
}

std::unique_ptr<Transport> connect(const std::string& address, Clock::time_point deadline) {
  std::exception_ptr first_failure;
  for (const Address& server : Address::resolve(address)) {
    try {
      return connect_to(server, deadline);
    } catch (const Error& error) {
      if (error.fault() == Fault::rejected) {
        throw;
      }
      first_failure = first_failure ? first_failure : std::current_exception();
    }
  }
  std::rethrow_exception(first_failure);
}

}  // namespace weft::comm::ucx
