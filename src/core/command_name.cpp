#include "core/command_name.hpp"

#include <fmt/core.h>

#include "base/demangle.hpp"
#include "base/units.hpp"

namespace weft::core {
namespace {

std::string size_of(const Extent& extent) { return to_string(Size{volume(extent)}); }

struct Describe {
  std::string operator()(const Marker&) const { return "a marker"; }
  std::string operator()(const Launch& launch) const {
    return fmt::format("kernel '{}'", title_of(*launch.kernel));
  }
  std::string operator()(const Copy& copy) const { return "a copy of " + size_of(copy.extent); }
  std::string operator()(const Fill& fill) const { return "a fill of " + size_of(fill.extent); }
  std::string operator()(const Migrate& migrate) const {
    return migrate.to_host ? "a map or an unmap" : "a migration";
  }
  std::string operator()(const Prefetch&) const { return "a prefetch"; }
  std::string operator()(const Call& call) const {
    return call.is_brief ? "a library's call" : "a call on the host";
  }
  std::string operator()(const Sweep&) const { return "a library's loop"; }
  std::string operator()(const Routine&) const { return "a library's routine"; }
  std::string operator()(const Sequence& sequence) const {
    const std::vector<Steps::Step>& steps = sequence.steps->list;
    const std::string first = describe(*steps.front().command);
    return steps.size() == 1 ? first + " of a graph"
                             : fmt::format("{} nodes of a graph, from {}", steps.size(), first);
  }
  std::string operator()(const Replay&) const { return "a graph"; }
};

}  // namespace

std::string_view source_name_of(const image::Kernel& kernel) {
  constexpr std::string_view prefix = "sycl_";
  const std::string_view name = kernel.name;
  return kernel.sycl && name.starts_with(prefix) ? name.substr(prefix.size()) : name;
}

std::string title_of(const Kernel& kernel) { return demangle(source_name_of(kernel.signature())); }

std::string describe(const Command& command) { return std::visit(Describe(), command); }

}  // namespace weft::core
