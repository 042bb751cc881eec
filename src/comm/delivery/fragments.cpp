#include "comm/delivery/fragments.hpp"

#include <algorithm>

#include "comm/delivery/courier.hpp"
#include "comm/error.hpp"
#include "comm/tuning.hpp"

namespace weft::comm {

/// It ends when neither a table nor a fragment holds it any more.
struct Fragments::Transfer {
  Transfer(Segments segments, Sequel sequel)
      : memory(segments), size(size_of(segments)), end(std::move(sequel)) {}

  SegmentList memory;
  std::size_t size;
  std::atomic<std::size_t> next = 0;  ///< The first byte that no fragment has covered yet.
  Join end;
};

bool Fragments::enter(Table& table, int peer, std::uint32_t sequence, Segments memory,
                      Sequel sequel) {
  const auto transfer = std::make_shared<Transfer>(memory, courier_.counted(std::move(sequel)));
  const std::scoped_lock hold(mutex_);
  if (courier_.is_lost(peer)) {
    transfer->end.branch()(courier_.loss_of(peer));
    return false;
  }
  table.emplace(std::pair(peer, sequence), transfer);
  return true;
}

bool Fragments::offer(int peer, std::uint32_t sequence, Segments body, Sequel sequel) {
  return enter(offered_, peer, sequence, body, std::move(sequel));
}

void Fragments::pull(int peer, std::uint32_t sequence, bool is_staged, Segments into,
                     Sequel sequel) {
  if (into.empty()) {
    decline(peer, sequence);
    sequel(nullptr);
  } else if (enter(pulled_, peer, sequence, into, std::move(sequel))) {
    const bool is_direct = !is_staged && courier_.reaches(into);
    courier_.tell(peer, {.kind = Kind::pull,
                         .label = sequence,
                         .offset = is_direct ? most_body_bytes : tuning::staged_fragment_bytes,
                         .size = size_of(into)});
  }
}

void Fragments::decline(int peer, std::uint32_t sequence) {
  courier_.tell(peer, {.kind = Kind::pull, .label = sequence, .offset = most_body_bytes});
}

void Fragments::on_pull(int peer, const Header& header) {
  std::unique_lock hold(mutex_);
  const auto found = offered_.find({peer, header.label});
  if (found == offered_.end() || header.size > found->second->size ||
      (header.offset != most_body_bytes && header.offset != tuning::staged_fragment_bytes)) {
    refuse(Fault::invalid_argument, "it asked for data that was not on offer");
  }
  const TransferPtr transfer = std::move(offered_.extract(found).mapped());
  hold.unlock();
  for (unsigned lane = 0; lane < tuning::fragments_in_flight; ++lane) {
    send_fragments(transfer, peer, header);
  }
}

Routine Fragments::send_fragments(TransferPtr transfer, int peer, Header request) {
  const std::size_t step = request.offset;
  try {
    for (std::size_t start = 0; (start = transfer->next.fetch_add(step)) < request.size;) {
      const SegmentList part = slice(transfer->memory, start, std::min(step, request.size - start));
      const Header header{.kind = Kind::fragment, .label = request.label, .offset = start};
      co_await Step([&](Sequel sequel) { courier_.post(peer, header, part, std::move(sequel)); });
    }
  } catch (...) {
    transfer->end.branch()(std::current_exception());
  }
}

void Fragments::on_fragment(const Header& header, Body body) {
  std::unique_lock hold(mutex_);
  const auto found = pulled_.find({body.peer(), header.label});
  if (found == pulled_.end() || header.offset > found->second->size ||
      body.size() > found->second->size - header.offset) {
    refuse(Fault::invalid_argument, "it sent data that was not asked for");
  }
  const TransferPtr transfer = found->second;
  transfer->next += body.size();
  if (transfer->next >= transfer->size) {
    pulled_.erase(found);
  }
  hold.unlock();
  const SegmentList part = slice(transfer->memory, header.offset, body.size());
  std::move(body).land(part, transfer->end.branch());
}

void Fragments::on_loss(int peer, const std::exception_ptr& failure) {
  std::vector<TransferPtr> ended;
  const std::scoped_lock hold(mutex_);
  for (Table* const table : {&offered_, &pulled_}) {
    for (auto entry = table->lower_bound({peer, 0});
         entry != table->end() && entry->first.first == peer; entry = table->erase(entry)) {
      entry->second->end.branch()(failure);
      ended.push_back(entry->second);
    }
  }
}

}  // namespace weft::comm
