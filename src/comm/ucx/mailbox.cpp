#include "comm/ucx/mailbox.hpp"

#include <utility>

#include "comm/ucx/station.hpp"

namespace weft::comm::ucx {
namespace {

class Rendezvous final : public Parcel {
 public:
  Rendezvous(std::shared_ptr<Peer> sender, void* description, std::size_t size)
      : station_(sender->station.shared_from_this()),
        sender_(std::move(sender)),
        description_(description),
        size_(size) {}
  Rendezvous(const Rendezvous&) = delete;
  Rendezvous& operator=(const Rendezvous&) = delete;

  ~Rendezvous() override {
    if (description_ != nullptr && !Progress::is_inherited()) {
      const Lane::Hold hold(station_->home());
      ucp_am_data_release(station_->home().worker(), description_);
    }
    Progress::stir();  // The answer to the sender may be waiting for room.
  }

  [[nodiscard]] std::size_t size() const override { return size_; }

  // UCX pairs the endpoint that `start` makes with the sender's. Closing it thus ends the fetch.
  bool fetch(Segments into, Done done) override {
    Lane& lane = station_->home();
    const Lane::Hold hold(lane);
    return lane.start(
        *sender_, done, [&](ucp_ep_h, Flight& flight, ucp_request_param_t& parameters) {
          parameters.cb.recv_am = [](void* request, ucs_status_t status, std::size_t, void* ended) {
            Lane::on_end(request, status, ended);
          };
          const auto [buffer, count] = flight.describe(into, parameters);
          return ucp_am_recv_data_nbx(lane.worker(), std::exchange(description_, nullptr), buffer,
                                      count, &parameters);
        });
  }

 private:
  std::shared_ptr<Station> station_;
  std::shared_ptr<Peer> sender_;
  void* description_;
  std::size_t size_;
};

}  // namespace

void Mailbox::deliver(int rank, Bytes header, void* rendezvous, std::size_t size) {
  if (is_ready()) {
    inbox_->on_parcel(rank, header, std::make_unique<Rendezvous>(peers[rank], rendezvous, size));
  } else {
    keep(rank, header, {}, rendezvous, size);
  }
}

void Mailbox::keep(int rank, Bytes header, Bytes body, void* rendezvous, std::size_t size) {
  kept_.push_back(
      {rank, {header.begin(), header.end()}, {body.begin(), body.end()}, rendezvous, size});
}

std::optional<std::vector<std::byte>> Mailbox::take_first_header() {
  if (kept_.empty() || kept_.front().rendezvous != nullptr) {
    return std::nullopt;
  }
  std::vector<std::byte> header = std::move(kept_.front().header);
  kept_.erase(kept_.begin());
  return header;
}

void Mailbox::catch_up() {
  if (inbox_ == nullptr) {
    return;
  }
  for (const Letter& letter : std::exchange(kept_, {})) {
    if (letter.rendezvous != nullptr) {
      deliver(letter.rank, letter.header, letter.rendezvous, letter.rendezvous_size);
    } else {
      deliver(letter.rank, letter.header, letter.body);
    }
  }
  for (int rank = 0; std::cmp_less(rank, peers.size()); ++rank) {
    if (takes_from(rank) && peers[rank]->is_buried) {
      close_to(rank);
      inbox_->on_loss(rank, peers[rank]->reason);
    }
  }
}

void Mailbox::drop_kept(ucp_worker_h worker) {
  for (const Letter& letter : std::exchange(kept_, {})) {
    if (letter.rendezvous != nullptr) {
      ucp_am_data_release(worker, letter.rendezvous);
    }
  }
}

}  // namespace weft::comm::ucx
