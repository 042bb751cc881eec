// Copies and fills between regions of any shape, as the core's simpler ones.

#include <bit>
#include <cstring>

#include "api/sycl/group.hpp"
#include "api/sycl/usm.hpp"
#include "core/host_call.hpp"

namespace weft::sycl {
namespace {

using Steps = std::vector<core::Command>;

struct Box {
  core::Region region;
  core::Extent extent;

  [[nodiscard]] std::size_t bytes() const { return extent[0] * extent[1] * extent[2]; }
  [[nodiscard]] bool has_gaps() const { return region.span(extent) != bytes(); }
};

BufferAccessor& accessor_of(Group& group, const abi::Region& region) {
  auto& accessor = unwrap<BufferAccessor>(region.accessor);
  require(group.has(accessor), errc::kernel_argument,
          "the accessor is not this command group's. Pass a placeholder to handler::require");
  return accessor;
}

Box box_for(Group& group, const abi::Region& given, bool is_written) {
  Box box{{nullptr, given.start, given.row_pitch, given.slice_pitch},
          {given.extent[0], given.extent[1], given.extent[2]}};
  require(given.extent[0] <= given.row_pitch, errc::invalid,
          "rows of {} bytes do not fit a pitch of {}", given.extent[0], given.row_pitch);
  if (box.extent[2] == 1) box.region.slice_pitch = box.region.row_pitch * box.extent[1];
  if (given.accessor != nullptr) {
    const BufferAccessor& accessor = accessor_of(group, given);
    require(!is_written || accessor.access != core::Access::read, errc::invalid,
            "the destination is an accessor that only reads");
    box.region.buffer = accessor.memory;
  } else {
    require(given.start != 0 || box.bytes() == 0, errc::invalid, "the {} is a null pointer",
            is_written ? "destination" : "source");
    require_inside_allocation(given.start, box.bytes() != 0 ? box.region.span(box.extent) : 0);
  }
  return box;
}

/// Bytes without gaps, seen as rows and slices of `extent`.
core::Region packed(core::Region region, const core::Extent& extent, std::size_t skip = 0) {
  return {std::move(region.buffer), region.start + skip, extent[0], extent[0] * extent[1]};
}

core::Region temporary(std::size_t bytes) { return {std::make_shared<core::Buffer>(bytes)}; }

/// Spreads bytes without gaps over the start of `to`: whole slices, whole rows, then part of one.
void scatter(const core::Region& from, std::size_t bytes, const Box& to, Steps& steps) {
  const std::size_t row = to.has_gaps() ? to.extent[0] : bytes;
  const std::size_t slice = row * (to.has_gaps() ? to.extent[1] : 1);
  core::Region at = to.has_gaps() ? to.region : packed(to.region, {bytes, 1, 1});
  std::size_t done = 0;
  const auto add = [&](const core::Extent& extent, std::size_t advance) {
    if (extent[0] * extent[1] * extent[2] == 0) return;
    steps.emplace_back(core::Copy{packed(from, extent, done), at, extent});
    done += extent[0] * extent[1] * extent[2];
    at.start += advance;
  };
  add({row, slice / row, bytes / slice}, bytes / slice * at.slice_pitch);
  add({row, bytes % slice / row, 1}, bytes % slice / row * at.row_pitch);
  add({bytes % row, 1, 1}, 0);
}

void copy(const Box& from, const Box& to, Steps& steps) {
  require(from.bytes() <= to.bytes(), errc::invalid,
          "the source has {} bytes, and the destination only {}", from.bytes(), to.bytes());
  if (from.bytes() == 0) return;
  if (!from.has_gaps()) return scatter(from.region, from.bytes(), to, steps);
  if (from.extent == to.extent || !to.has_gaps()) {
    const core::Region end = to.has_gaps() ? to.region : packed(to.region, from.extent);
    steps.emplace_back(core::Copy{from.region, end, from.extent});
    return;
  }
  const core::Region between = temporary(from.bytes());
  steps.emplace_back(core::Copy{from.region, packed(between, from.extent), from.extent});
  scatter(between, from.bytes(), to, steps);
}

/// A GPU writes a pattern in words, which must be aligned even if the program's type need not be.
bool suits_the_core(std::size_t pattern_bytes, const core::Region& to) {
  constexpr std::size_t largest_pattern = 128;
  const std::size_t word = std::min(pattern_bytes, sizeof(std::uint32_t));
  return std::has_single_bit(pattern_bytes) && pattern_bytes <= largest_pattern &&
         to.start % word == 0;
}

void fill(const Box& to, std::span<const std::byte> pattern, Steps& steps) {
  const std::size_t bytes = to.bytes();
  if (bytes == 0) return;
  const Box flat{packed(to.region, {bytes, 1, 1}), {bytes, 1, 1}};
  if (suits_the_core(pattern.size(), to.region)) {
    const Box& box = to.has_gaps() ? to : flat;
    steps.emplace_back(core::Fill{box.region, box.extent, {pattern.begin(), pattern.end()}});
    return;
  }
  // Any other is copied in once, and then doubled until it is long enough.
  const core::Region run = to.has_gaps() ? temporary(bytes) : flat.region;
  const auto first = std::make_shared<std::vector<std::byte>>(pattern.begin(), pattern.end());
  core::Extent extent{pattern.size(), 1, 1};
  steps.emplace_back(core::Copy{packed(core::Region::at(first->data()), extent),
                                packed(run, extent),
                                extent,
                                {first, first->data()}});
  for (std::size_t done = pattern.size(); done < bytes; done += extent[0]) {
    extent[0] = std::min(done, bytes - done);
    steps.emplace_back(core::Copy{packed(run, extent), packed(run, extent, done), extent});
  }
  if (to.has_gaps()) scatter(run, bytes, to, steps);
}

void describe(Group& group, const abi::Transfer& transfer, Owned keeper) {
  using Kind = abi::Transfer::Kind;
  Steps& steps = group.work.steps;
  const std::span range(reinterpret_cast<const std::byte*>(transfer.to.start),
                        transfer.to.extent[0]);
  switch (transfer.kind) {
    case Kind::copy:
      group.begin(Work::Kind::copy);
      copy(box_for(group, transfer.from, false), box_for(group, transfer.to, true), steps);
      if (keeper && !steps.empty()) {
        std::get<core::Copy>(steps.back()).snapshot = {std::shared_ptr<void>(std::move(keeper)),
                                                       nullptr};
      }
      break;
    case Kind::fill:
      group.begin(Work::Kind::fill);
      fill(box_for(group, transfer.to, true),
           {reinterpret_cast<const std::byte*>(transfer.from.start), transfer.from.extent[0]},
           steps);
      break;
    case Kind::update_host:
      group.begin(Work::Kind::update_host);
      if (transfer.to.accessor == nullptr) break;
      steps.emplace_back(core::host_call([accessor = Ref(&accessor_of(group, transfer.to))] {
        accessor->storage->update_contents(accessor->view);
      }));
      break;
    case Kind::prefetch:
      group.begin(Work::Kind::prefetch);
      steps.push_back(prefetch(group.target->device, range));
      break;
    case Kind::advise:
      group.begin(Work::Kind::advice);
      steps.push_back(advise(group.target->device, range, transfer.advice));
      break;
  }
}

}  // namespace
extern "C" {

abi::Result weft_sycl_transfer(abi::Object* group, const abi::Transfer* transfer) noexcept {
  auto keeper = adopt(transfer->keeper);
  return boundary([&] { describe(unwrap<Group>(group), *transfer, std::move(keeper)); });
}

}  // extern "C"
}  // namespace weft::sycl
