#include "core/check/transfers.hpp"

#include "base/config.hpp"
#include "core/check/ledger.hpp"
#include "core/device_key.hpp"

namespace weft::check {
namespace {

class End {
 public:
  End(const core::Region& region, const core::Extent& extent, core::Place place, const char* what)
      : region_(region), start_(region.address_in(place)) {
    entry_ = Ledger::instance().find_guarded(start_);
    if (entry_ && entry_->is_freed && !entry_->has_stale_copy && config().check.memory) {
      report({.fault = Fault::use_after_free,
              .deed = {.what = what},
              .allocation = entry_->describe(),
              .detail = "it was freed before the command's turn came"});
    }
    if (entry_ && (entry_->is_freed || !entry_->holds(start_, region.span(extent)))) {
      entry_.reset();
    }
  }

  [[nodiscard]] WrittenBytes* written() const { return entry_ ? entry_->written.get() : nullptr; }

  [[nodiscard]] std::size_t offset_of(std::size_t row, std::size_t slice) const {
    return entry_->offset_of(start_) + region_.offset_of(row, slice);
  }

 private:
  const core::Region& region_;
  const std::byte* start_;
  std::shared_ptr<Entry> entry_;
};

void pass_on(const End* from, const End& to, const core::Extent& extent) {
  if (to.written() == nullptr) {
    return;
  }
  const core::DeviceKey key;
  for (std::size_t slice = 0; slice < extent[2]; ++slice) {
    for (std::size_t row = 0; row < extent[1]; ++row) {
      if (from != nullptr && from->written() != nullptr) {
        to.written()->inherit(to.offset_of(row, slice), *from->written(),
                              from->offset_of(row, slice), extent[0]);
      } else {
        to.written()->mark(to.offset_of(row, slice), extent[0]);
      }
    }
  }
}

}  // namespace

void note_done(const core::Copy& copy, core::Place place) {
  const End from(copy.from, copy.extent, place, "copy from it");
  pass_on(&from, End(copy.to, copy.extent, place, "copy to it"), copy.extent);
}

void note_done(const core::Fill& fill, core::Place place) {
  pass_on(nullptr, End(fill.to, fill.extent, place, "fill"), fill.extent);
}

}  // namespace weft::check
