#include "core/check/order/command_footprint.hpp"

#include <fmt/core.h>

#include <array>

namespace weft::check {
namespace {

enum class Act : std::uint8_t {
  copy_from,
  copy_to,
  fill,
  map_to_read,
  map_to_write,
  send,
  receive
};

struct Meaning {
  bool is_write;
  const char* command;
};

constexpr auto meanings = std::to_array<Meaning>({{false, "a copy"},
                                                  {true, "a copy"},
                                                  {true, "a fill"},
                                                  {false, "a map"},
                                                  {true, "a map"},
                                                  {false, "a message"},
                                                  {true, "a message"}});

Deed tell(const CallSite& site, const Meaning& meaning) {
  Deed deed = site.resolve();
  deed.what = fmt::format("{} by {}", meaning.is_write ? "write" : "read",
                          deed.what.empty() ? meaning.command : deed.what);
  return deed;
}

class Surveyor {
 public:
  explicit Surveyor(const CallSite& site) : site_(site) {}

  void operator()(const core::Copy& copy) {
    add(Act::copy_from, copy.from, copy.extent);
    add(Act::copy_to, copy.to, copy.extent);
  }
  void operator()(const core::Fill& fill) { add(Act::fill, fill.to, fill.extent); }
  void operator()(const core::Migrate& migrate) {
    for (const auto& [buffer, range] : migrate.parts) {
      if (migrate.to_host) {
        add(migrate.access == core::Access::read ? Act::map_to_read : Act::map_to_write,
            {buffer, range.offset}, {range.size, 1, 1});
      }
    }
  }
  void operator()(const core::Call& call) {
    for (const core::Call::Use& use : call.uses) {
      if (use.is_exact) {
        add(use.access == core::Access::read ? Act::send : Act::receive,
            {use.buffer, use.range.offset}, {use.range.size, 1, 1});
      }
    }
  }
  void operator()(const core::Sequence& sequence) {
    for (const core::Steps::Step& step : sequence.steps->list) {
      std::visit(*this, *step.command);
    }
  }
  void operator()(const auto& /*other*/) {}

  std::optional<Footprint> footprint;

 private:
  void add(Act act, const core::Region& region, const core::Extent& extent) {
    if (!footprint) {
      footprint.emplace([site = site_](const Footprint::Witness& witness) {
        return tell(site, meanings.at(witness.site));
      });
    }
    const auto site = static_cast<std::uint32_t>(act);
    const std::byte* const start = region.address_in(core::host);
    const auto [width, height, depth] = extent;
    for (std::uint64_t z = 0; z < depth; ++z) {
      for (std::uint64_t y = 0; y < height; ++y) {
        footprint->add(start + region.offset_of(y, z), width, meanings.at(site).is_write,
                       {.site = site});
      }
    }
  }

  const CallSite& site_;
};

}  // namespace

CallSite call_site_for(const core::Command& command) {
  const auto* const call = std::get_if<core::Call>(&command);
  const bool is_needed =
      std::holds_alternative<core::Copy>(command) || std::holds_alternative<core::Fill>(command) ||
      std::holds_alternative<core::Migrate>(command) || (call != nullptr && !call->uses.empty());
  return is_needed ? CallSite::here("") : CallSite();
}

std::optional<Footprint> footprint_of(const core::Command& command, const CallSite& site) {
  Surveyor surveyor(site);
  std::visit(surveyor, command);
  return std::move(surveyor.footprint);
}

}  // namespace weft::check
