#include "comm/mpi/link.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "comm/error.hpp"
#include "comm/mpi/library.hpp"

namespace weft::comm::mpi {
namespace {

using namespace std::chrono_literals;

constexpr int letter_tag = 0;

/// Past this, a send ends only when MPI has sent its letter, so a sender cannot outrun its peer
/// until memory is gone. MPI's own record of a send counts too.
constexpr std::size_t most_backlog = std::size_t{64} << 20;
constexpr std::size_t request_bytes = 1024;

/// MPI moves a long body only while it is called, and does not say that it is doing so. So there is
/// no nap for as long as the body would take at 1 GB/s.
Clock::duration time_to_move(std::size_t bytes) { return 100us + std::chrono::nanoseconds(bytes); }

/// Errors on it end the job, so calls need no checks.
MPI_Comm duplicate(MPI_Comm comm) {
  MPI_Comm copy = MPI_COMM_NULL;
  check(MPI_Comm_dup(comm, &copy));
  MPI_Comm_set_errhandler(copy, MPI_ERRORS_ARE_FATAL);
  return copy;
}

int rank_count(MPI_Comm comm) {
  int size = 0;
  MPI_Comm_size(comm, &size);
  return size;
}

int highest_tag() {
  int* highest = nullptr;
  int is_there = 0;
  MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, static_cast<void*>(&highest), &is_there);
  return *highest;
}

void end(Done done, bool has_succeeded) {
  if (done) {
    Progress::later([done = std::move(done), has_succeeded] { done(has_succeeded); });
  }
}

}  // namespace

class Link::Body final : public Parcel {
 public:
  Body(std::shared_ptr<Link> link, BodyName name, std::size_t size)
      : link_(std::move(link)), name_(std::move(name)), size_(size) {}
  ~Body() override {
    if (link_ && !is_inherited()) {
      link_->discard(name_);
    }
  }

  [[nodiscard]] std::size_t size() const override { return size_; }
  bool fetch(Segments into, Done done) override {
    std::exchange(link_, nullptr)->fetch(name_, into, std::move(done));
    return false;
  }

 private:
  std::shared_ptr<Link> link_;
  BodyName name_;
  std::size_t size_;
};

Link::Link(MPI_Comm comm)
    : is_thread_safe_(is_thread_safe()),
      letters_(duplicate(comm)),
      bodies_(duplicate(comm)),
      highest_tag_(highest_tag()),
      letters_sent_(rank_count(comm)),
      slots_(std::make_unique_for_overwrite<std::byte[]>(slot_count * slot_bytes)) {
  for (int slot = 0; slot < slot_count; ++slot) {
    MPI_Recv_init(&slots_[slot * slot_bytes], slot_bytes, MPI_BYTE, MPI_ANY_SOURCE, letter_tag,
                  letters_, &receives_[slot]);
    MPI_Start(&receives_[slot]);
  }
  std::iota(turns_.begin(), turns_.end(), 0);
}

void Link::open(Inbox& inbox) {
  const std::scoped_lock lock(polling_);
  inbox_ = &inbox;
}

Link::Letter Link::write_letter(Bytes header, Segments body, int tag) {
  const Envelope envelope{static_cast<std::uint32_t>(header.size()),
                          static_cast<std::uint32_t>(size_of(body)), tag};
  const bool holds_body = tag == Flight::no_tag;
  const std::size_t size = sizeof envelope + header.size() + (holds_body ? envelope.body_bytes : 0);
  Letter letter{std::make_unique_for_overwrite<std::byte[]>(size), size};
  std::memcpy(letter.bytes.get(), &envelope, sizeof envelope);
  std::byte* const after_header = std::ranges::copy(header, &letter.bytes[sizeof envelope]).out;
  if (holds_body) {
    gather(body, after_header);
  }
  return letter;
}

int Link::claim_tag() {
  const std::scoped_lock lock(mutex_);
  if (std::cmp_greater(tags_in_use_.size(), highest_tag_)) {
    refuse(Fault::system, "{} long messages are waiting to be received, and MPI has no more tags",
           tags_in_use_.size());
  }
  do {
    last_tag_ = last_tag_ == highest_tag_ ? 0 : last_tag_ + 1;
  } while (!tags_in_use_.insert(last_tag_).second);
  return last_tag_;
}

bool Link::send(int peer, Bytes header, Segments body, Done done) {
  if (is_retired_) {
    end(std::move(done), false);
    return false;
  }
  if (size_of(body) > eager_limit) {
    const int tag = claim_tag();
    dispatch({peer, tag, write_letter(header, body, tag), SegmentList(body), std::move(done)});
    return false;
  }
  if (try_send(peer, header, body)) {
    return true;
  }
  dispatch({peer, Flight::no_tag, write_letter(header, body, Flight::no_tag), {}, std::move(done)});
  return false;
}

bool Link::try_send(int peer, Bytes header, Segments body) {
  // A send that MPI has not seen must not end: the program might go on to wait in MPI itself.
  if (is_retired_ || !may_call_mpi() || backlog_ >= most_backlog) {
    return false;
  }
  post_letter(peer, write_letter(header, body, Flight::no_tag), nullptr);
  return true;
}

void Link::fetch(BodyName name, Segments into, Done done) {
  std::unique_lock lock(mutex_);
  const bool is_there = unfetched_.erase(name) != 0;
  lock.unlock();
  if (is_there) {
    dispatch({name.first, name.second, {}, SegmentList(into), std::move(done)});
  } else {
    end(std::move(done), false);
  }
}

// MPI has no sure way to withdraw a send, so the body is received and thrown away.
void Link::discard(BodyName name) {
  std::unique_lock lock(mutex_);
  const auto body = unfetched_.extract(name);
  lock.unlock();
  if (body) {
    auto sink = std::make_unique_for_overwrite<std::byte[]>(body.mapped());
    SegmentList into = segments_of({sink.get(), body.mapped()});
    dispatch({name.first, name.second, {}, std::move(into), nullptr, std::move(sink)});
  }
}

void Link::dispatch(Errand errand) {
  if (may_call_mpi()) {
    run(std::move(errand));
    return;
  }
  {
    const std::scoped_lock lock(mutex_);
    outbox_.push_back(std::move(errand));
    has_news_ = true;
  }
  Progress::stir();
}

void Link::run(Errand errand) {
  if (errand.tag == Flight::no_tag) {
    post_letter(errand.peer, std::move(errand.letter), std::move(errand.done));
    return;
  }
  busy_until_ = Clock::now() + time_to_move(size_of(errand.body));
  const Layout body(errand.body);
  Flight flight{.done = std::move(errand.done), .buffer = std::move(errand.sink)};
  if (errand.letter.bytes) {
    // Synchronous, so that the tag is free again when it ends.
    MPI_Issend(body.start, body.count, body.type, errand.peer, errand.tag, bodies_,
               &flight.request);
    flight.tag = errand.tag;
    post_letter(errand.peer, std::move(errand.letter), nullptr);
  } else {
    MPI_Irecv(body.start, body.count, body.type, errand.peer, errand.tag, bodies_, &flight.request);
  }
  watch(std::move(flight));
}

void Link::post_letter(int peer, Letter letter, Done done) {
  letters_sent_[peer].fetch_add(1, std::memory_order_relaxed);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Isend(letter.bytes.get(), static_cast<int>(letter.size), MPI_BYTE, peer, letter_tag, letters_,
            &request);
  int has_gone = 0;
  MPI_Test(&request, &has_gone, MPI_STATUS_IGNORE);
  if (has_gone != 0) {
    end(std::move(done), true);
    return;
  }
  backlog_ += letter.size + request_bytes;
  watch({request, std::move(done), std::move(letter.bytes), letter.size + request_bytes});
}

void Link::watch(Flight flight) {
  {
    const std::scoped_lock lock(mutex_);
    new_flights_.push_back(std::move(flight));
    has_news_ = true;
  }
  Progress::stir();
}

bool Link::poll() {
  if (is_inherited() || !may_call_mpi()) {
    return false;
  }
  const std::unique_lock lock(polling_, std::try_to_lock);
  if (!lock || has_ended_) {
    return false;
  }
  const bool has_run = has_news_ && run_outbox();
  const bool has_received = (inbox_ != nullptr || is_retired_) && receive_letters();
  const bool has_landed = !flights_.empty() && land_flights();
  return (is_retired_ && wind_down()) || has_run || has_received || has_landed;
}

bool Link::run_outbox() {
  std::unique_lock lock(mutex_);
  has_news_ = false;
  std::vector<Errand> errands = std::exchange(outbox_, {});
  for (Flight& flight : new_flights_) {
    flights_.add(std::move(flight));
  }
  new_flights_.clear();
  lock.unlock();

  for (Errand& errand : errands) {
    run(std::move(errand));
  }
  return !errands.empty();
}

bool Link::receive_letters() {
  int count = 0;
  std::array<int, slot_count> filled;
  std::array<MPI_Status, slot_count> statuses;
  MPI_Testsome(slot_count, receives_.data(), &count, filled.data(), statuses.data());
  if (count <= 0) {
    return false;
  }
  std::array<int, slot_count> senders;
  for (int i = 0; i < count; ++i) {
    senders[filled[i]] = statuses[i].MPI_SOURCE;
  }
  // A letter that comes out of order has to be copied and kept.
  const std::span slots = std::span(filled).first(count);
  std::ranges::sort(slots, {}, [&](int slot) { return turns_[slot]; });
  for (const int slot : slots) {
    deliver(senders[slot], &slots_[slot * slot_bytes]);
    turns_[slot] = slot_count + letters_received_++;
    MPI_Start(&receives_[slot]);
  }
  return true;
}

void Link::deliver(int peer, const std::byte* letter) {
  Envelope envelope{};
  std::memcpy(&envelope, letter, sizeof envelope);
  const Bytes header(letter + sizeof envelope, envelope.header_bytes);
  if (envelope.tag == Flight::no_tag) {
    if (inbox_ != nullptr) {
      inbox_->on_message(peer, header, {header.data() + header.size(), envelope.body_bytes});
    }
    return;
  }
  const BodyName name{peer, envelope.tag};
  {
    const std::scoped_lock lock(mutex_);
    unfetched_.emplace(name, envelope.body_bytes);
  }
  auto body = std::make_unique<Body>(shared_from_this(), name, envelope.body_bytes);
  if (inbox_ != nullptr) {
    inbox_->on_parcel(peer, header, std::move(body));
  }
}

bool Link::land_flights() {
  return flights_.land([this](Flight& flight) {
    backlog_ -= flight.backlog;
    if (flight.tag != Flight::no_tag) {
      const std::scoped_lock lock(mutex_);
      tags_in_use_.erase(flight.tag);
    }
    end(std::move(flight.done), true);
  });
}

Source::Rest Link::prepare_to_rest() {
  if (has_ended_ || !may_call_mpi()) {
    return {};
  }
  const std::scoped_lock lock(polling_);
  if (has_news_ || (!flights_.empty() && Clock::now() < busy_until_.load())) {
    return {.limit = {}};
  }
  return {.is_light = true};
}

void Link::retire() {
  const std::scoped_lock lock(polling_);
  inbox_ = nullptr;
  is_retired_ = true;
}

void Link::halt() {
  const std::scoped_lock lock(polling_, mutex_);
  unfetched_.clear();
  is_retired_ = true;
  has_ended_ = true;
}

bool Link::wind_down() {
  if (has_news_) {
    return false;
  }
  if (final_counts_.empty()) {
    std::unique_lock lock(mutex_);
    const auto unwanted = unfetched_;
    lock.unlock();
    for (const auto& [name, size] : unwanted) {
      discard(name);
    }
    final_counts_.assign(letters_sent_.begin(), letters_sent_.end());
    MPI_Ireduce_scatter_block(final_counts_.data(), &letters_due_, 1, MPI_UINT64_T, MPI_SUM,
                              letters_, &counting_);
    return true;
  }

  int is_counted = 0;
  MPI_Test(&counting_, &is_counted, MPI_STATUS_IGNORE);
  if (is_counted == 0 || letters_received_ < letters_due_ || !flights_.empty()) {
    return false;
  }
  for (MPI_Request& receive : receives_) {
    MPI_Cancel(&receive);
    MPI_Wait(&receive, MPI_STATUS_IGNORE);
    MPI_Request_free(&receive);
  }
  MPI_Comm_free(&letters_);
  MPI_Comm_free(&bodies_);
  slots_.reset();
  has_ended_ = true;
  return true;
}

}  // namespace weft::comm::mpi
