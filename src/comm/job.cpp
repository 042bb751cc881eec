#include "comm/job.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <random>

#include "base/log.hpp"
#include "comm/channel.hpp"
#include "comm/error.hpp"
#include "comm/mpi/assembly.hpp"
#include "comm/mpi/library.hpp"
#include "comm/mpi/mpi.hpp"
#include "comm/ucx/ucx.hpp"

namespace weft::comm {
namespace {

/// Orders channels by age, and alike on all ranks even if threads made several at once.
struct Birth {
  std::uint64_t serial = 0;
  std::uint64_t tie_break = 0;

  auto operator<=>(const Birth&) const = default;
};

/// The channels that are left to MPI_Finalize to close.
class Channels {
 public:
  static Channels& instance() {
    static auto* const channels = new Channels;  // Used at exit.
    return *channels;
  }

  /// The ranks take the latest of their proposals.
  Birth propose() {
    const std::scoped_lock lock(mutex_);
    return {open_.empty() ? 0 : open_.begin()->first.serial + 1, random_()};
  }

  void add(Birth birth, const std::shared_ptr<Channel>& channel) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(open_, [](const auto& entry) { return entry.second.expired(); });
    open_.emplace(birth, channel);
  }

  /// The youngest goes first, as with destructors.
  void close_all() noexcept {
    mpi::take_over_transports();
    std::unique_lock lock(mutex_);
    const auto open = std::exchange(open_, {});
    lock.unlock();
    for (const auto& [birth, entry] : open) {
      try {
        if (const auto channel = entry.lock()) {
          channel->close();
        }
      } catch (const std::exception& error) {
        log(LogLevel::warning, "cannot close a communicator: {}", error.what());
      }
    }
  }

 private:
  std::mutex mutex_;
  std::map<Birth, std::weak_ptr<Channel>, std::greater<>> open_;
  std::mt19937_64 random_{std::random_device{}()};
};

bool has_started_mpi = false;

int before_mpi_finalizes(MPI_Comm /*self*/, int /*key*/, void* /*value*/, void* /*state*/) {
  if (!mpi::is_inherited()) {
    if (!has_started_mpi) {
      forsake_channels(false);  // A static destructor of the program waits for the others anyway.
    }
    Channels::instance().close_all();
    has_lost_a_peer() ? mpi::halt_transports() : mpi::drain_transports();
  }
  return MPI_SUCCESS;
}

/// MPI_Finalize waits for every rank. So a rank that fails leaves without it, and the launcher ends
/// the job. The survivors of a lost rank leave without it too.
void at_exit(int status, void* /*state*/) {
  if (mpi::is_inherited() || mpi::has_finished()) {
    return;
  }
  int size = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const bool is_alone = size == 1;
  if ((status != EXIT_SUCCESS && !is_alone) || Progress::is_polling()) {
    forsake_channels(true);
    if (has_started_mpi) {
      mpi::halt_transports();
    }
  } else if (has_started_mpi) {
    Channels::instance().close_all();
    std::fflush(nullptr);  // If another rank fails, the launcher ends this one in MPI_Finalize.
    if (is_alone || !has_lost_a_peer()) {
      MPI_Finalize();
    } else {
      mpi::halt_transports();
    }
  }
}

void prepare_mpi(bool may_start) {
  if (mpi::is_inherited()) {
    refuse(Fault::invalid_state,
           "cannot make a communicator in a process that was forked after MPI had started");
  }
  if (Progress::is_polling()) {
    refuse(Fault::invalid_state, "a handler cannot make a communicator, since it must not wait");
  }
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  if (mpi::has_finished()) {
    refuse(Fault::invalid_state, "cannot make a communicator after MPI_Finalize");
  }
  if (!mpi::has_started()) {
    if (!may_start) {
      refuse(Fault::invalid_state,
             "cannot make a communicator from an MPI_Comm before MPI_Init. Call that first, or use "
             "Communicator::world(), which starts MPI");
    }
    mpi::start();
    has_started_mpi = true;
  }
  // The first thing that MPI_Finalize does is to delete the attributes of MPI_COMM_SELF.
  static int key = MPI_KEYVAL_INVALID;
  if (key == MPI_KEYVAL_INVALID) {
    mpi::check(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, before_mpi_finalizes, &key, nullptr));
    mpi::check(MPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr));
    on_exit(at_exit, nullptr);
  }
}

MPI_Comm checked(const void* handle) {
  MPI_Comm comm = *static_cast<const MPI_Comm*>(handle);
  if (comm == MPI_COMM_NULL || comm == MPI_Comm{}) {
    refuse(Fault::invalid_argument, "cannot make a communicator from MPI_COMM_NULL");
  }
  int is_inter = 0;
  mpi::check(MPI_Comm_test_inter(comm, &is_inter));
  if (is_inter != 0) {
    refuse(Fault::invalid_argument,
           "cannot make a communicator from an intercommunicator. Join its two groups with "
           "MPI_Intercomm_merge first");
  }
  return comm;
}

/// What a rank brings to a new communicator.
struct Offer {
  Transports allowed;
  Birth birth;
};

/// What all the offers have in common.
Offer settle(mpi::Assembly& ranks, std::string_view transports) {
  std::vector<std::vector<std::byte>> offers;
  ranks.all_or_none([&] {
    const Offer own{transports_named(transports), Channels::instance().propose()};
    offers = ranks.all_gather(bytes_of(own));
  });

  Offer common{.allowed = {.shm = true, .ucx = true, .mpi = true}};
  int against_ucx = 0;
  int against_mpi = 0;
  for (int rank = ranks.size() - 1; rank >= 0; --rank) {
    Offer offer;
    std::memcpy(&offer, offers[rank].data(), sizeof offer);
    common.allowed.shm &= offer.allowed.shm;
    common.allowed.ucx &= offer.allowed.ucx;
    common.allowed.mpi &= offer.allowed.mpi;
    against_ucx = offer.allowed.ucx ? against_ucx : rank;
    against_mpi = offer.allowed.mpi ? against_mpi : rank;
    common.birth = std::max(common.birth, offer.birth);
  }
  if (!common.allowed.ucx && !common.allowed.mpi) {
    refuse(Fault::mismatch,
           "the ranks have no transport in common: rank {} asks for mpi and rank {} for ucx",
           against_ucx, against_mpi);
  }
  return common;
}

/// Returns why not, in the same words on all ranks, if some rank cannot use UCX.
std::optional<std::string> try_ucx(mpi::Assembly& ranks, Charter& charter) {
  const std::string own = ucx::obstacle().value_or("");
  const auto obstacles = ranks.all_gather(std::as_bytes(std::span(own)));
  for (int rank = 0; rank < ranks.size(); ++rank) {
    const std::string_view obstacle(reinterpret_cast<const char*>(obstacles[rank].data()),
                                    obstacles[rank].size());
    if (!obstacle.empty()) {
      return fmt::format("rank {} cannot use UCX: {}", rank, obstacle);
    }
  }
  try {
    ranks.all_or_none([&] {
      charter.transport = ucx::make_transport(
          {ranks.rank(), ranks.size(), [&](Bytes bytes) { return ranks.all_gather(bytes); }});
    });
    return std::nullopt;
  } catch (const Error& error) {
    charter.transport.reset();
    return fmt::format("UCX could not be set up: {}", error.what());
  }
}

void choose_transport(mpi::Assembly& ranks, MPI_Comm comm, Transports allowed, Charter& charter) {
  if (!allowed.ucx) {
    charter.reason = "plain MPI was asked for";
  } else if (const std::optional<std::string> obstacle = try_ucx(ranks, charter)) {
    if (!allowed.mpi) {
      refuse(Fault::unsupported, "the ucx transport was asked for, but {}", *obstacle);
    }
    charter.reason = *obstacle;
  } else {
    charter.reason = allowed.mpi ? "every rank can use UCX" : "UCX was asked for";
    return;
  }
  charter.transport = mpi::make_transport(comm);
}

}  // namespace

std::shared_ptr<Channel> join_job(const void* mpi_comm, std::size_t mpi_comm_bytes,
                                  std::string_view transports, Duration deadline) {
  if (mpi_comm != nullptr && mpi_comm_bytes != sizeof(MPI_Comm)) {
    refuse(Fault::invalid_argument,
           "that is no MPI_Comm of {}, with which Weft was built: it has {} bytes and not {}. "
           "Build the program and Weft with the same MPI",
           mpi::library_name(), mpi_comm_bytes, sizeof(MPI_Comm));
  }
  prepare_mpi(mpi_comm == nullptr);
  MPI_Comm comm = mpi_comm != nullptr ? checked(mpi_comm) : MPI_COMM_WORLD;
  if (comm == MPI_COMM_WORLD && has_lost_a_peer()) {
    refuse(Fault::peer_lost,
           "cannot make a communicator of all the ranks, since one has been lost");
  }
  mpi::Assembly ranks(comm);
  const Offer common = settle(ranks, transports);

  Charter charter{.rank = ranks.rank(),
                  .size = ranks.size(),
                  .may_share_memory = common.allowed.shm,
                  .deadline = deadline,
                  .identity = common.birth.tie_break};
  choose_transport(ranks, comm, common.allowed, charter);
  std::shared_ptr<Channel> channel = open_channel(std::move(charter));
  Channels::instance().add(common.birth, channel);
  return channel;
}

}  // namespace weft::comm
