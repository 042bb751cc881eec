#include "devices/nvidia/transfers.hpp"

#include <algorithm>
#include <cstring>
#include <span>

#include "devices/nvidia/gpu_memory.hpp"
#include "devices/nvidia/tuning.hpp"

namespace weft::nvidia {
namespace {

constexpr std::size_t largest_pitch = 0x7fffffff;

std::byte* row_of(const core::Region& region, core::Place place, std::size_t y, std::size_t z) {
  return region.address_in(place) + region.offset_of(y, z);
}

/// Whether the driver can take all its slices in one call.
bool is_box(const core::Region& region, const core::Extent& extent) {
  return region.row_pitch >= extent[0] && region.row_pitch <= largest_pitch &&
         (extent[2] == 1 || region.slice_pitch % region.row_pitch == 0);
}

BoxCopy::End box_end(const Gpu& gpu, const core::Region& region, const core::Extent& extent,
                     core::Place place) {
  const std::byte* const start = region.address_in(place);
  return {.type = memory_type_of(gpu, start) ? MemoryType::unified : MemoryType::host,
          .host = start,
          .device = start,
          .pitch = region.row_pitch,
          .rows = extent[2] == 1 ? extent[1] : region.slice_pitch / region.row_pitch};
}

/// The shortest start of `pattern` that repeats to give the rest.
std::span<const std::byte> period_of(std::span<const std::byte> pattern) {
  while (pattern.size() > 1 &&
         std::ranges::equal(pattern.first(pattern.size() / 2), pattern.last(pattern.size() / 2))) {
    pattern = pattern.first(pattern.size() / 2);
  }
  return pattern;
}

/// For a pattern of up to 4 bytes.
Result set_rows(const Driver& driver, std::byte* start, std::size_t pitch,
                std::span<const std::byte> pattern, std::size_t row_bytes, std::size_t rows,
                StreamHandle stream) {
  std::uint32_t value = 0;
  std::memcpy(&value, pattern.data(), pattern.size());
  const std::size_t count = row_bytes / pattern.size();
  const auto set = [&](auto* one_row, auto* several) {
    return rows == 1 ? one_row(start, value, count, stream)
                     : several(start, pitch, value, count, rows, stream);
  };
  switch (pattern.size()) {
    case 1:
      return set(driver.cuMemsetD8Async, driver.cuMemsetD2D8Async);
    case 2:
      return set(driver.cuMemsetD16Async, driver.cuMemsetD2D16Async);
    default:
      return set(driver.cuMemsetD32Async, driver.cuMemsetD2D32Async);
  }
}

void fill_row(Gpu& gpu, std::byte* start, std::size_t bytes, std::span<const std::byte> pattern,
              StreamHandle stream) {
  constexpr std::size_t word = 4;
  const Driver& driver = gpu.driver();
  if (pattern.size() <= word) {
    gpu.check(set_rows(driver, start, 0, pattern, bytes, 1, stream), "fill memory");
    return;
  }
  // A copy within the host's memory would keep this thread until the stream had come that far.
  const bool can_double = memory_type_of(gpu, start) != MemoryType::host;
  std::size_t done = can_double ? std::min(bytes, tuning::pattern_seed_bytes) : bytes;
  for (std::size_t offset = 0; offset < pattern.size(); offset += word) {
    gpu.check(set_rows(driver, start + offset, pattern.size(), pattern.subspan(offset, word), word,
                       done / pattern.size(), stream),
              "fill memory");
  }
  for (; done < bytes; done *= 2) {
    gpu.check(driver.cuMemcpyAsync(start + done, start, std::min(done, bytes - done), stream),
              "fill memory");
  }
}

}  // namespace

void put_copy(Gpu& gpu, const core::Copy& copy, core::Place place, StreamHandle stream) {
  const Driver& driver = gpu.driver();
  const core::Extent& extent = copy.extent;
  const auto copy_bytes = [&](std::size_t y, std::size_t z, std::size_t bytes) {
    gpu.check(driver.cuMemcpyAsync(row_of(copy.to, place, y, z), row_of(copy.from, place, y, z),
                                   bytes, stream),
              "copy memory");
  };
  if (!copy.from.has_gaps(extent) && !copy.to.has_gaps(extent)) {
    copy_bytes(0, 0, core::volume(extent));
  } else if (is_box(copy.from, extent) && is_box(copy.to, extent)) {
    const BoxCopy box{box_end(gpu, copy.from, extent, place),
                      box_end(gpu, copy.to, extent, place),
                      {extent[0], extent[1], extent[2]}};
    gpu.check(driver.cuMemcpy3DAsync(&box, stream), "copy memory");
  } else {
    for (std::size_t row = 0; row < extent[1] * extent[2]; ++row) {
      copy_bytes(row % extent[1], row / extent[1], extent[0]);
    }
  }
}

void put_fill(Gpu& gpu, const core::Fill& fill, core::Place place, StreamHandle stream) {
  const std::span<const std::byte> pattern = period_of(fill.pattern);
  if (!fill.to.has_gaps(fill.extent)) {
    fill_row(gpu, fill.to.address_in(place), core::volume(fill.extent), pattern, stream);
    return;
  }
  const auto [width, height, depth] = fill.extent;
  for (std::size_t z = 0; z < depth; ++z) {
    if (pattern.size() <= sizeof(std::uint32_t)) {
      gpu.check(set_rows(gpu.driver(), row_of(fill.to, place, 0, z), fill.to.row_pitch, pattern,
                         width, height, stream),
                "fill memory");
      continue;
    }
    for (std::size_t y = 0; y < height; ++y) {
      fill_row(gpu, row_of(fill.to, place, y, z), width, pattern, stream);
    }
  }
}

Paging paging_of(const Gpu& gpu, const core::Copy& copy, core::Place place) {
  const auto type_of = [&](const core::Region& region) {
    return region.buffer && !region.buffer->is_kept_on_host()
               ? MemoryType::device
               : memory_type_of(gpu, region.address_in(place));
  };
  const std::optional<MemoryType> from = type_of(copy.from);
  const std::optional<MemoryType> to = type_of(copy.to);
  if (!to || (to == MemoryType::host && from != MemoryType::device)) {
    return Paging::blocking;
  }
  if (from) {
    return Paging::none;
  }
  const bool is_inline = core::volume(copy.extent) <= tuning::largest_inline_copy &&
                         !copy.from.has_gaps(copy.extent) && !copy.to.has_gaps(copy.extent);
  return is_inline ? Paging::inline_source : Paging::blocking;
}

}  // namespace weft::nvidia
