#include "comm/mpi/mpi.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "base/log.hpp"
#include "comm/mpi/library.hpp"
#include "comm/mpi/link.hpp"

namespace weft::comm::mpi {
namespace {

/// Keeps each link until it has ended.
class Links {
 public:
  static Links& instance() {
    static auto* const links = new Links;  // Used at exit.
    return *links;
  }

  void add(std::shared_ptr<Link> link) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(links_, std::mem_fn(&Link::has_ended));
    links_.push_back(std::move(link));
  }

  std::vector<std::shared_ptr<Link>> all() {
    const std::scoped_lock lock(mutex_);
    return links_;
  }

 private:
  std::mutex mutex_;
  std::vector<std::shared_ptr<Link>> links_;
};

class MpiTransport final : public Transport {
 public:
  explicit MpiTransport(MPI_Comm comm) : link_(std::make_shared<Link>(comm)) {
    MPI_Comm_rank(comm, &rank_);
    Links::instance().add(link_);
    Progress::add(link_);
  }

  ~MpiTransport() override {
    if (!is_inherited()) {
      link_->retire();
      link_->poll();
    }
  }

  void open(Inbox& inbox) override {
    link_->open(inbox);
    Progress::stir();
  }

  bool send(int peer, Bytes header, Segments body, Done done) override {
    return link_->send(peer, header, body, std::move(done));
  }

  bool try_send(int peer, Bytes header, Bytes body) override {
    return link_->try_send(peer, header, segments_of(body));
  }

  void abandon(int peer, std::string_view reason) override {
    tell_user(
        fmt::format("rank {} has lost rank {}: {}. Plain MPI cannot go on without a rank, so "
                    "the job is aborted.",
                    rank_, peer, reason));
    std::fflush(stdout);
    if (link_->may_call_mpi()) {
      MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
    std::_Exit(EXIT_FAILURE);  // The launcher ends the other ranks.
  }

  [[nodiscard]] bool is_served_by_this_thread() const override { return link_->may_call_mpi(); }

  std::string describe(int /*peer*/) override { return description_; }

 private:
  std::shared_ptr<Link> link_;
  std::string description_ = fmt::format("mpi ({})", library_name());
  int rank_ = 0;
};

}  // namespace

std::unique_ptr<Transport> make_transport(MPI_Comm comm) {
  return std::make_unique<MpiTransport>(comm);
}

void take_over_transports() {
  std::ranges::for_each(Links::instance().all(), &Link::move_to_this_thread);
}

void drain_transports() {
  const auto links = Links::instance().all();
  std::ranges::for_each(links, &Link::retire);
  while (!std::ranges::all_of(links, &Link::has_ended)) {
    if (std::ranges::count_if(links, &Link::poll) == 0) {
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
  }
}

void halt_transports() { std::ranges::for_each(Links::instance().all(), &Link::halt); }

}  // namespace weft::comm::mpi
