#include "comm/messages/collectives.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "comm/delivery/courier.hpp"
#include "comm/error.hpp"
#include "comm/tuning.hpp"

namespace weft::comm {
namespace {

using Purpose = Collectives::Purpose;
using Span = std::span<std::byte>;

struct Signature {
  std::uint64_t purpose : 4;
  std::uint64_t scalar : 4;
  std::uint64_t reduction : 4;
  std::uint64_t bytes : 52;
};

std::string describe(std::uint64_t word) {
  const auto signature = std::bit_cast<Signature>(word);
  const auto scalar = static_cast<Scalar>(signature.scalar);
  switch (static_cast<Purpose>(signature.purpose)) {
    case Purpose::barrier:
      return "a barrier";
    case Purpose::all_reduce:
      return fmt::format("an all-reduce ({}) of {} {} values",
                         name_of(static_cast<Reduction>(signature.reduction)),
                         signature.bytes / size_of(scalar), name_of(scalar));
    case Purpose::opening_window:
      return "the making of a window";
    case Purpose::closing_window:
      return "the destruction of a window";
    case Purpose::planning:
      return "the making of a gather-scatter";
    default:
      return "the making of a communicator";
  }
}

void require_agreement(int source, std::uint64_t sent, std::uint64_t expected) {
  if (sent != expected) {
    blame(Fault::mismatch, source,
          "the collectives do not match: rank {} is at {}, and this rank at {}", source,
          describe(sent), describe(expected));
  }
}

std::exception_ptr hearsay(Fault fault, int rank) {
  if (fault == Fault::peer_lost) {
    return failure(fault, rank, "rank {} is lost, as another rank reports", rank);
  }
  if (fault == Fault::peer_left) {
    return farewell_of(rank);
  }
  return failure(Fault::mismatch, rank,
                 "the collectives do not match: rank {} has skipped one, or is at another", rank);
}

bool is_one_host_piece(Segments memory) { return memory.size() == 1 && is_on_host(memory); }

}  // namespace

/// One collective's values on one rank, and the steps that it is made of.
class Collectives::Run {
 public:
  Run(Collectives& owner, Ticket ticket, Purpose purpose, const Reduce& reduce)
      : owner_(owner), ticket_(ticket), reduce_(reduce) {
    const std::size_t bytes = size_of(reduce.out);
    signature_ = std::bit_cast<std::uint64_t>(
        Signature{static_cast<unsigned>(purpose), static_cast<unsigned>(reduce.scalar),
                  static_cast<unsigned>(reduce.reduction), bytes});
    const bool is_in_place = is_one_host_piece(reduce.out);
    scratch_ = make_scratch(is_in_place ? bytes : 2 * bytes);
    values = {is_in_place ? reduce.out[0].start : scratch_.get() + bytes, bytes};
  }

  Span values;

  [[nodiscard]] std::string name() const { return describe(signature_); }

  auto load() {
    return Step([this](Sequel sequel) {
      if (is_one_host_piece(reduce_.in) && reduce_.in[0].start == values.data()) {
        sequel(nullptr);
      } else {
        stage_out(reduce_.in, values.data(), std::move(sequel));
      }
    });
  }

  auto store() {
    return Step([this](Sequel sequel) {
      if (is_one_host_piece(reduce_.out)) {
        sequel(nullptr);
      } else {
        stage_in(values.data(), reduce_.out, std::move(sequel));
      }
    });
  }

  /// Either direction may be left out.
  auto exchange(int peer, std::optional<Span> sent, std::optional<Span> received) {
    return Step([=, this](Sequel sequel) {
      const Header header{.kind = Kind::collective,
                          .label = static_cast<std::uint64_t>(ticket_),
                          .offset = signature_};
      const bool has_sent =
          sent && owner_.courier_.try_post(peer, header, {sent->data(), sent->size()});
      const Join join(std::move(sequel));
      if (received) {
        const auto receive = std::make_shared<Operation>();
        receive->listing().name_message(
            [&] { return fmt::format("the part of rank {} in {}", peer, describe(signature_)); });
        // At once, since the send may be waiting for a peer that has not heard of the trouble.
        receive->then([this, branch = join.branch()](const std::exception_ptr& failure) {
          if (failure) {
            owner_.break_down(ticket_, failure);
          }
          branch(failure);
        });
        owner_.matcher_.receive(receive, {peer, ticket_}, segments_of(*received), signature_);
      }
      if (sent && !has_sent) {
        owner_.courier_.post(peer, header, segments_of(*sent), join.branch());
      } else {
        owner_.courier_.watch(peer);
      }
    });
  }

  /// Where the peer's values for that part are to land.
  [[nodiscard]] Span room_for(Span part) const { return {scratch_.get(), part.size()}; }

  /// The lower rank's values go first, so that both ranks get the same bits.
  void absorb(int peer, Span part) const {
    const std::byte* const theirs = scratch_.get();
    const bool is_first = owner_.rank_ < peer;
    combine(reduce_.scalar, reduce_.reduction, is_first ? part.data() : theirs,
            is_first ? theirs : part.data(), part.data(), part.size());
  }

  /// The half of `part` that this rank goes on with, and the peer's.
  [[nodiscard]] std::pair<Span, Span> share(int peer, Span part) const {
    const std::size_t element = size_of(reduce_.scalar);
    const Span low = part.first(part.size() / element / 2 * element);
    const Span high = part.subspan(low.size());
    return owner_.rank_ < peer ? std::pair(low, high) : std::pair(high, low);
  }

 private:
  Collectives& owner_;
  Ticket ticket_;
  const Reduce& reduce_;
  std::uint64_t signature_;
  Scratch scratch_;
};

Collectives::Collectives(Courier& courier, int rank)
    : courier_(courier), rank_(rank), matcher_(require_agreement) {}

void Collectives::start(const OperationPtr& operation, Ticket ticket, Purpose purpose,
                        Reduce reduce) {
  std::unique_lock hold(mutex_);
  const std::exception_ptr breakdown = ticket >= first_broken_ ? breakdown_ : nullptr;
  hold.unlock();
  if (breakdown) {
    operation->end(breakdown);
  } else {
    carry_out(operation, ticket, purpose, std::move(reduce));
  }
}

Routine Collectives::carry_out(OperationPtr operation, Ticket ticket, Purpose purpose,
                               Reduce reduce) {
  // Doubling takes a power of two of ranks. Each of the rest has its neighbour stand in for it.
  const int doublers = static_cast<int>(std::bit_floor(static_cast<unsigned>(courier_.size())));
  const int pairs = courier_.size() - doublers;
  const bool is_paired = rank_ < 2 * pairs;
  const int place = is_paired ? rank_ / 2 : rank_ - pairs;
  const auto rank_at = [pairs](int other) { return other < pairs ? 2 * other : other + pairs; };

  const Tally::Token token = courier_.busy();
  std::exception_ptr failure;
  try {
    Run run(*this, ticket, purpose, reduce);
    operation->listing().name_message([&] { return run.name(); });
    co_await run.load();
    if (is_paired && rank_ % 2 == 1) {
      co_await run.exchange(rank_ - 1, run.values, std::nullopt);
      co_await run.exchange(rank_ - 1, std::nullopt, run.values);
    } else {
      if (is_paired) {
        co_await run.exchange(rank_ + 1, std::nullopt, run.room_for(run.values));
        run.absorb(rank_ + 1, run.values);
      }
      struct Split {
        int peer;
        Span kept, given;
      };
      std::vector<Split> splits;
      Span part = run.values;
      for (int distance = 1; distance < doublers; distance *= 2) {
        const int peer = rank_at(place ^ distance);
        Span given = part;
        if (run.values.size() >= tuning::least_split_reduction_bytes) {
          std::tie(part, given) = run.share(peer, part);
          splits.push_back({peer, part, given});
        }
        co_await run.exchange(peer, given, run.room_for(part));
        run.absorb(peer, part);
      }
      for (; !splits.empty(); splits.pop_back()) {
        co_await run.exchange(splits.back().peer, splits.back().kept, splits.back().given);
      }
      if (is_paired) {
        co_await run.exchange(rank_ + 1, run.values, std::nullopt);
      }
    }
    co_await run.store();
  } catch (...) {
    failure = std::current_exception();
    break_down(ticket, failure);
  }
  operation->end(failure);
}

void Collectives::skip(Ticket ticket) {
  break_down(
      ticket,
      failure(Fault::mismatch, rank_,
              "the collectives do not match: rank {} has skipped one, because of an earlier error",
              rank_));
}

void Collectives::run(Purpose purpose, Reduce reduce) {
  Progress::require_may_wait();
  const auto operation = std::make_shared<Operation>();
  start(operation, take_ticket(), purpose, std::move(reduce));
  operation->result();
}

std::vector<std::byte> Collectives::gather(Purpose purpose, Bytes own) {
  const std::size_t bytes = own.size() * courier_.size();
  std::vector<std::byte> all((bytes + 7) / 8 * 8);
  std::ranges::copy(own, all.begin() + (rank_ * own.size()));
  run(purpose, {Scalar::uint64, Reduction::bit_or, segments_of(all), segments_of(all)});
  all.resize(bytes);
  return all;
}

int Collectives::find_rank(Purpose purpose, bool is_this_one) {
  return reduce_one<std::int32_t>(purpose, Scalar::int32, Reduction::max,
                                  is_this_one ? rank_ : any_source);
}

void Collectives::swap(Ticket ticket, std::span<const Letter> letters, const Room& room) {
  const auto sent = std::make_shared<Operation>();
  try {
    const Join join(sent->ending());
    for (const auto& [peer, bytes] : letters) {
      courier_.post(peer, {.kind = Kind::collective, .label = static_cast<std::uint64_t>(ticket)},
                    segments_of(bytes), join.branch());
    }
    for (std::size_t index = 0; index < letters.size(); ++index) {
      const Matcher::Key key{letters[index].peer, ticket};
      const auto probe = std::make_shared<Operation>();
      const auto receive = std::make_shared<Operation>();
      probe->listing().name_message(
          [&] { return fmt::format("the part of rank {} in a collective", letters[index].peer); });
      matcher_.probe(probe, key);
      matcher_.receive(receive, key, segments_of(room(index, probe->result().bytes)));
      receive->result();
    }
  } catch (...) {
    break_down(ticket, std::current_exception());
    sent->wait();
    throw;
  }
  sent->result();
}

void Collectives::on_message(const Header& header, Body body) {
  matcher_.on_message(static_cast<Tag>(header.label), std::move(body), header.offset);
}

std::exception_ptr Collectives::on_breakdown(const Header& header) {
  if (header.offset >= static_cast<unsigned>(courier_.size())) {
    refuse(Fault::invalid_argument, "it speaks of a rank that does not exist");
  }
  const std::exception_ptr reason =
      hearsay(static_cast<Fault>(header.size), static_cast<int>(header.offset));
  return break_down(static_cast<Ticket>(header.label), reason) ? reason : nullptr;
}

bool Collectives::break_down(Ticket first, const std::exception_ptr& reason) {
  {
    const std::scoped_lock hold(mutex_);
    if (first >= first_broken_) {
      return false;
    }
    first_broken_ = first;
    breakdown_ = reason;
  }
  const Error error = as_error(reason);
  const int culprit = error.rank() >= 0 ? error.rank() : rank_;
  for (int peer = 0; peer < courier_.size(); ++peer) {
    if (peer != rank_ && courier_.is_connected(peer)) {
      courier_.tell(peer, {.kind = Kind::breakdown,
                           .label = static_cast<std::uint64_t>(first),
                           .offset = static_cast<std::uint64_t>(culprit),
                           .size = static_cast<std::uint64_t>(error.fault())});
    }
  }
  matcher_.end_from(first, reason);
  return true;
}

}  // namespace weft::comm
