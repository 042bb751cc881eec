#include "comm/delivery/body.hpp"

#include <cstring>

#include "comm/delivery/courier.hpp"

namespace weft::comm {

Body::~Body() {
  if (auto* const parcel = std::get_if<std::unique_ptr<Parcel>>(&place_)) {
    courier_->outside_inbox([dropped = std::shared_ptr<Parcel>(std::move(*parcel))] {});
  } else if (const auto* const cut = std::get_if<Cut>(&place_)) {
    courier_->fragments().decline(peer_, cut->sequence);
  }
}

Body Body::kept() && {
  if (auto* const present = std::get_if<Present>(&place_);
      present && !present->owner && size_ > 0) {
    present->owner = make_scratch(size_);
    std::memcpy(present->owner.get(), present->bytes, size_);
    present->bytes = present->owner.get();
  }
  return std::move(*this);
}

void Body::land(Segments into, Sequel sequel) && {
  SegmentList first_part;
  if (size_of(into) > size_) {
    into = first_part = slice(into, 0, size_);
  }
  if (std::holds_alternative<Present>(place_) && is_on_host(into)) {
    scatter(data(), into);
    sequel(nullptr);
    return;
  }
  Body whole = std::move(*this).kept();
  Place place = std::exchange(whole.place_, Present{});
  if (const auto* const present = std::get_if<Present>(&place)) {
    stage_in(present->bytes, into, keeping(present->owner, courier_->counted(std::move(sequel))));
  } else if (const auto* const cut = std::get_if<Cut>(&place)) {
    courier_->fragments().pull(peer_, cut->sequence, cut->is_staged, into, std::move(sequel));
  } else {
    fetch(std::move(std::get<std::unique_ptr<Parcel>>(place)), into, std::move(sequel));
  }
}

void Body::fetch(std::shared_ptr<Parcel> parcel, Segments into, Sequel sequel) const {
  SegmentList target(into);
  if (size_of(into) < size_ || !courier_->reaches(into)) {
    const Scratch scratch = make_scratch(size_);
    sequel = [scratch, into = std::exchange(target, segments_of({scratch.get(), size_})),
              sequel = courier_->counted(std::move(sequel))](const std::exception_ptr& failure) {
      if (failure) {
        sequel(failure);
      } else {
        stage_in(scratch.get(), into, keeping(scratch, sequel));
      }
    };
  }
  courier_->outside_inbox([courier = courier_, peer = peer_, parcel = std::move(parcel),
                           target = std::move(target), sequel = std::move(sequel)]() mutable {
    courier->track(peer, std::move(sequel),
                   [&](Done done) { return parcel->fetch(target, std::move(done)); });
  });
}

}  // namespace weft::comm
