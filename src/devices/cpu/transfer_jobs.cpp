#include "devices/cpu/transfer_jobs.hpp"

#include <algorithm>
#include <cstring>

namespace weft::cpu {
namespace {

/// The unit of work. Every pattern's size divides it.
constexpr std::size_t block_bytes = std::size_t{64} << 10;

Load load_of(std::size_t bytes, std::size_t rows) {
  constexpr double nanoseconds_per_row = 4;
  const double time = (static_cast<double>(bytes) / tuning::bytes_per_nanosecond) +
                      (static_cast<double>(rows) * nanoseconds_per_row);
  return {.units = (bytes + block_bytes - 1) / block_bytes, .time = tuning::Nanoseconds(time)};
}

core::Range bytes_of(const Chunk& chunk, std::size_t total) {
  const std::size_t offset = chunk.first * block_bytes;
  return {offset, std::min(chunk.count * block_bytes, total - offset)};
}

std::size_t volume(const core::Extent& extent) { return extent[0] * extent[1] * extent[2]; }

class CopyJob final : public Job {
 public:
  CopyJob(std::shared_ptr<core::Task> task, const core::Copy& copy, unsigned threads)
      : Job(std::move(task), cpu::load_of(copy), threads), copy_(copy) {}

 private:
  void run_chunks(Workspace& /*workspace*/) override {
    while (const std::optional<Chunk> chunk = claim()) {
      copy_part(bytes_of(*chunk, volume(copy_.extent)));
    }
  }

  /// `part` counts bytes as if the rows had no gaps between them.
  void copy_part(core::Range part) const {
    const auto& [from, to, extent] = copy_;
    const std::byte* const source = from.address_in(core::host);
    std::byte* const target = to.address_in(core::host);
    std::size_t x = part.offset % extent[0];
    std::size_t y = part.offset / extent[0] % extent[1];
    std::size_t z = part.offset / extent[0] / extent[1];
    for (std::size_t left = part.size; left > 0; x = 0) {
      const std::size_t count = std::min(left, extent[0] - x);
      // A buffer in the application's memory may be read or written in place.
      std::memmove(target + (z * to.slice_pitch) + (y * to.row_pitch) + x,
                   source + (z * from.slice_pitch) + (y * from.row_pitch) + x, count);
      left -= count;
      if (++y == extent[1]) {
        y = 0;
        ++z;
      }
    }
  }

  const core::Copy& copy_;
};

class FillJob final : public Job {
 public:
  FillJob(std::shared_ptr<core::Task> task, const core::Fill& fill, unsigned threads)
      : Job(std::move(task), cpu::load_of(fill), threads), fill_(fill) {}

 private:
  void run_chunks(Workspace& /*workspace*/) override {
    std::byte* const start = fill_.buffer->address_in(core::host) + fill_.range.offset;
    while (const std::optional<Chunk> chunk = claim()) {
      const core::Range part = bytes_of(*chunk, fill_.range.size);
      fill_part(start + part.offset, part.size);
    }
  }

  void fill_part(std::byte* target, std::size_t size) const {
    const std::vector<std::byte>& pattern = fill_.pattern;
    if (std::ranges::all_of(pattern, [&](std::byte byte) { return byte == pattern[0]; })) {
      std::memset(target, std::to_integer<int>(pattern[0]), size);
      return;
    }
    // What is filled so far is the source of the rest, up to a size that stays in the first cache.
    const std::size_t longest_step = std::max<std::size_t>(8192, pattern.size());
    std::ranges::copy(pattern, target);
    for (std::size_t filled = pattern.size(); filled < size;) {
      const std::size_t step = std::min({filled, size - filled, longest_step});
      std::memcpy(target + filled, target, step);
      filled += step;
    }
  }

  const core::Fill& fill_;
};

}  // namespace

Load load_of(const core::Copy& copy) {
  return load_of(volume(copy.extent), copy.extent[1] * copy.extent[2]);
}

Load load_of(const core::Fill& fill) { return load_of(fill.range.size, 1); }

std::unique_ptr<Job> make_job(std::shared_ptr<core::Task> task, const core::Copy& copy,
                              unsigned threads) {
  return std::make_unique<CopyJob>(std::move(task), copy, threads);
}

std::unique_ptr<Job> make_job(std::shared_ptr<core::Task> task, const core::Fill& fill,
                              unsigned threads) {
  return std::make_unique<FillJob>(std::move(task), fill, threads);
}

}  // namespace weft::cpu
