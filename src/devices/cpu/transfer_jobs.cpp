#include "devices/cpu/transfer_jobs.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <functional>

#include "core/check/transfers.hpp"
#include "core/stream_copy.hpp"

namespace weft::cpu {
namespace {

/// The unit of work. Every pattern's size divides it.
constexpr std::size_t block_bytes = std::size_t{64} << 10;

Load load_of(const core::Extent& extent) {
  const std::size_t bytes = core::volume(extent);
  const std::size_t rows = extent[1] * extent[2];
  constexpr double nanoseconds_per_row = 4;
  const double time = (static_cast<double>(bytes) / tuning::bytes_per_nanosecond) +
                      (static_cast<double>(rows) * nanoseconds_per_row);
  return {.units = (bytes + block_bytes - 1) / block_bytes, .time = tuning::Nanoseconds(time)};
}

/// Calls `visit(at, size)` for each part of a row in `chunk`, whose blocks count bytes as if the
/// rows had no gaps between them.
void for_each_run(const Chunk& chunk, const core::Extent& extent, auto visit) {
  const std::size_t offset = chunk.first * block_bytes;
  core::Extent at{offset % extent[0], offset / extent[0] % extent[1],
                  offset / extent[0] / extent[1]};
  for (std::size_t left = std::min(chunk.count * block_bytes, core::volume(extent) - offset);
       left > 0; at[0] = 0) {
    const std::size_t size = std::min(left, extent[0] - at[0]);
    visit(at, size);
    left -= size;
    if (++at[1] == extent[1]) {
      at[1] = 0;
      ++at[2];
    }
  }
}

std::size_t offset_of(const core::Extent& at, const core::Region& region) {
  return region.offset_of(at[1], at[2]) + at[0];
}

/// Whether so many bytes would have left the caches again by the time that they are read.
bool outgrows_caches(std::size_t bytes) {
  if (bytes < tuning::least_streamed_bytes) {
    return false;
  }
  static const long last_level = sysconf(_SC_LEVEL3_CACHE_SIZE);
  return static_cast<long>(bytes) > last_level;
}

bool streams(const core::Extent& extent) {
  return extent[0] >= tuning::shortest_streamed_row && outgrows_caches(core::volume(extent));
}

class CopyJob final : public Job {
 public:
  CopyJob(std::shared_ptr<core::Task> task, const core::Copy& copy, unsigned threads)
      : Job(std::move(task), cpu::load_of(copy), threads), copy_(copy) {}

 private:
  void run_chunks(Workspace& /*workspace*/) override {
    const std::byte* const source = copy_.from.address_in(task().place());
    std::byte* const target = copy_.to.address_in(task().place());
    while (const std::optional<Chunk> chunk = claim()) {
      for_each_run(*chunk, copy_.extent, [&](const core::Extent& at, std::size_t size) {
        copy_part(target + offset_of(at, copy_.to), source + offset_of(at, copy_.from), size);
      });
    }
  }

  void copy_part(std::byte* target, const std::byte* source, std::size_t size) const {
    // A buffer in the application's memory may be read or written in place.
    const std::less<const std::byte*> is_before;
    const bool overlap = is_before(target, source + size) && is_before(source, target + size);
    if (!overlap && streams(copy_.extent)) {
      core::stream_copy(target, source, size);
    } else {
      std::memmove(target, source, size);
    }
  }

  void wrap_up() override {
    if (check::is_on()) {
      check::note_done(copy_, task().place());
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
    std::byte* const start = fill_.to.address_in(task().place());
    while (const std::optional<Chunk> chunk = claim()) {
      for_each_run(*chunk, fill_.extent, [&](const core::Extent& at, std::size_t size) {
        fill_part(start + offset_of(at, fill_.to), size);
      });
    }
  }

  void fill_part(std::byte* target, std::size_t size) const {
    const std::vector<std::byte>& pattern = fill_.pattern;
    if (std::ranges::all_of(pattern, [&](std::byte byte) { return byte == pattern[0]; })) {
      std::memset(target, std::to_integer<int>(pattern[0]), size);
      return;
    }
    // What is filled so far is the source of the rest, up to a size that stays in the first cache.
    const std::size_t longest_step = std::max<std::size_t>(16384, pattern.size());
    const bool is_streamed = streams(fill_.extent);
    std::ranges::copy(pattern, target);
    for (std::size_t filled = pattern.size(); filled < size;) {
      const std::size_t step = std::min({filled, size - filled, longest_step});
      if (is_streamed && step == longest_step) {
        core::stream_copy(target + filled, target, step);
      } else {
        std::memcpy(target + filled, target, step);
      }
      filled += step;
    }
  }

  void wrap_up() override {
    if (check::is_on()) {
      check::note_done(fill_, task().place());
    }
  }

  const core::Fill& fill_;
};

}  // namespace

Load load_of(const core::Copy& copy) { return load_of(copy.extent); }

Load load_of(const core::Fill& fill) { return load_of(fill.extent); }

std::unique_ptr<Job> make_job(std::shared_ptr<core::Task> task, const core::Copy& copy,
                              unsigned threads) {
  return std::make_unique<CopyJob>(std::move(task), copy, threads);
}

std::unique_ptr<Job> make_job(std::shared_ptr<core::Task> task, const core::Fill& fill,
                              unsigned threads) {
  return std::make_unique<FillJob>(std::move(task), fill, threads);
}

}  // namespace weft::cpu
