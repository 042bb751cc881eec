#include "core/check/finding.hpp"

#include <fmt/format.h>

namespace weft::check {
namespace {

struct Names {
  std::string_view for_programs;
  std::string_view for_people;
};

constexpr auto fault_names = std::to_array<Names>({
    {"out_of_bounds", "access out of bounds"},
    {"use_after_free", "use after free"},
    {"double_free", "double free"},
    {"invalid_free", "invalid free"},
    {"misaligned", "misaligned access"},
    {"uninitialised", "read of uninitialised memory"},
    {"race", "data race"},
    {"divergent_barrier", "divergent barrier"},
    {"warp_mask", "wrong warp mask"},
    {"host_access_to_device", "access to device memory"},
    {"device_access_to_host", "access to host memory"},
    {"unordered", "unordered use from two queues"},
    {"leak", "leak"},
});
static_assert(fault_names.size() == static_cast<std::size_t>(Fault::leak) + 1);

/// Every program that OpenCL builds from text has this name, so their lines are not the same.
constexpr std::string_view nameless_source = "program.cl";

std::string whereabouts(const Deed& deed) {
  std::string text =
      deed.kernel.empty() ? "on the host" : fmt::format("in kernel '{}'", deed.kernel);
  if (const std::string place = place_of(deed); !place.empty()) {
    text += fmt::format(" {} {}", deed.line != 0 ? "at" : "in", place);
  }
  return text;
}

std::string action(const Deed& deed) {
  if (!deed.item) {
    return deed.what;
  }
  return fmt::format("{} by work-item ({}), which is ({}) of group ({})", deed.what,
                     fmt::join(deed.item->global, ", "), fmt::join(deed.item->local, ", "),
                     fmt::join(deed.item->group, ", "));
}

}  // namespace

std::string key_of(const Finding& finding) {
  const Deed& deed = finding.deed;
  const std::string_view fault = name_of(finding.fault);
  if (deed.line == 0) {
    return fmt::format("{}\n{}\n{}\n{}", fault, deed.kernel, deed.function, deed.what);
  }
  return fmt::format("{}\n{}:{}\n{}", fault, deed.file, deed.line,
                     deed.file.ends_with(nameless_source) ? deed.kernel : "");
}

std::string_view name_of(Fault fault) {
  return fault_names.at(static_cast<std::size_t>(fault)).for_programs;
}

std::string place_of(const Deed& deed) {
  if (deed.line != 0) {
    return fmt::format("{}:{}", deed.file, deed.line);
  }
  return deed.function.empty() ? deed.file : deed.function;
}

std::string headline_of(const Finding& finding) {
  return fmt::format("{} {}", fault_names.at(static_cast<std::size_t>(finding.fault)).for_people,
                     whereabouts(finding.deed));
}

std::string to_text(const Finding& finding) {
  std::string text = headline_of(finding);
  const auto add = [&text](std::string_view label, const std::string& value) {
    if (!value.empty()) {
      text += fmt::format("\n  {:<12}{}", label, value);
    }
  };
  add("what:", action(finding.deed));
  add("allocation:", finding.allocation);
  add("detail:", finding.detail);
  if (finding.other) {
    add("against:", fmt::format("{}, {}", action(*finding.other), whereabouts(*finding.other)));
  }
  add("rank:", finding.rank ? std::to_string(*finding.rank) : "");
  return text;
}

}  // namespace weft::check
