#include "core/check/history.hpp"

#include <fmt/core.h>

#include <array>

#include "base/plural.hpp"
#include "core/fork.hpp"

namespace weft::check {
namespace {

constexpr auto nouns = std::to_array<std::string_view>(
    {"device memory", "graph memory", "managed memory", "pinned host memory", "a buffer",
     "kernel heap memory", "Weft's scratch memory", "a program variable", "registered host memory",
     "another process's memory", "mapped device memory"});
static_assert(nouns.size() == static_cast<std::size_t>(Storage::mapped) + 1);

/// Such as " from cudaMalloc at app.cu:12", or as much of that as is known.
std::string mention(std::string_view preposition, const CallSite& site) {
  const Deed deed = site.resolve();
  std::string text = deed.what.empty() ? "" : fmt::format(" {} {}", preposition, deed.what);
  if (const std::string place = place_of(deed); !place.empty()) {
    text +=
        fmt::format("{} {} {}", text.empty() ? " made" : "", deed.line != 0 ? "at" : "in", place);
  }
  return text;
}

}  // namespace

History::History(Storage kind, std::size_t bytes, CallSite maker)
    : kind_(kind),
      bytes_(bytes),
      maker_(std::move(maker)),
      generation_(core::ForkGuard::generation()) {}

void History::note_release(CallSite releaser) {
  const std::scoped_lock hold(mutex_);
  releaser_ = std::move(releaser);
}

std::optional<CallSite> History::releaser() const {
  const std::scoped_lock hold(mutex_);
  return releaser_;
}

bool History::is_outstanding() const {
  return generation_ == core::ForkGuard::generation() && !is_excused_ && !releaser();
}

std::string History::describe() const {
  std::string text = fmt::format("{} of {}{}", nouns.at(static_cast<std::size_t>(kind_)),
                                 count_bytes(bytes_), mention("from", maker_));
  if (const std::optional<CallSite> site = releaser()) {
    text += ", freed" + mention("by", *site);
  }
  return text;
}

std::string count_bytes(std::uint64_t bytes) { return count_of(bytes, "byte"); }

}  // namespace weft::check
