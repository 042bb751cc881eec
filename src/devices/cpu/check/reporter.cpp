#include "devices/cpu/check/reporter.hpp"

#include <fmt/core.h>

#include "base/plural.hpp"
#include "core/command_name.hpp"

namespace weft::cpu::check {
namespace {

using image::CheckKind;

std::string action_at(const image::CheckSite& site, std::uint64_t bytes) {
  if (site.kind == CheckKind::barrier) {
    return "barrier";
  }
  if (site.kind == CheckKind::warp_function) {
    return "warp function";
  }
  if (site.kind == CheckKind::release) {
    return "free";
  }
  const bool reads = site.kind == CheckKind::read || site.kind == CheckKind::stray_read;
  const char* const verb = site.kind == CheckKind::update ? "atomic update"
                           : reads                        ? "read"
                                                          : "write";
  return bytes == 0 ? verb : fmt::format("{} of {}", verb, count_of(bytes, "byte"));
}

}  // namespace

Deed deed_of(const core::Kernel& kernel, const core::Grid& grid, const core::Extent& group,
             unsigned item, const image::CheckSite& site, std::uint64_t bytes) {
  weft::check::WorkItem who{.group = group};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::uint32_t side = grid.group_shape[axis];
    who.local[axis] = item % side;
    who.global[axis] = grid.offset[axis] + (group[axis] * side) + who.local[axis];
    who.group[axis] += grid.piece ? grid.piece->groups_before[axis] : 0;
    item /= side;
  }
  return {.what = action_at(site, bytes),
          .kernel = core::title_of(kernel),
          .file = site.file,
          .line = site.line,
          .item = who};
}

Reporter::~Reporter() {
  for (const auto& [place, finding] : repeats_) {
    if (finding.count > 0) {
      weft::check::report(finding);
    }
  }
}

}  // namespace weft::cpu::check
