#include "api/sycl/graph/content.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "api/sycl/graph/executable.hpp"
#include "api/sycl/launch.hpp"
#include "api/sycl/native.hpp"

namespace weft::sycl {
namespace {

using Form = abi::Shape::Form;

node_type type_of(const core::Command& command) {
  if (const auto* const fill = std::get_if<core::Fill>(&command)) {
    return fill->pattern.size() == 1 ? node_type::memset : node_type::memfill;
  }
  return std::holds_alternative<core::Launch>(command)    ? node_type::kernel
         : std::holds_alternative<core::Copy>(command)    ? node_type::memcpy
         : std::holds_alternative<core::Call>(command)    ? node_type::host_task
         : std::holds_alternative<core::Migrate>(command) ? node_type::prefetch
                                                          : node_type::empty;
}

node_type type_of(const Work& work) {
  switch (work.kind) {
    case Work::Kind::empty:
      return node_type::empty;
    case Work::Kind::kernel:
      return node_type::kernel;
    case Work::Kind::copy:
    case Work::Kind::update_host:
      return node_type::memcpy;
    case Work::Kind::fill:
      return type_of(work.steps.front()) == node_type::memset ? node_type::memset
                                                              : node_type::memfill;
    case Work::Kind::prefetch:
      return node_type::prefetch;
    case Work::Kind::advice:
      return node_type::memadvise;
    case Work::Kind::barrier:
      return node_type::ext_oneapi_barrier;
    case Work::Kind::host_task:
      return node_type::host_task;
    case Work::Kind::native_command:
      return node_type::native_command;
    case Work::Kind::graph:
      break;
  }
  return node_type::subgraph;
}

const char* noun_for(node_type type) {
  constexpr std::array nouns{"empty",        "subgraph",   "kernel",        "memcpy",  "memset",
                             "memfill",      "prefetch",   "memadvise",     "barrier", "host task",
                             "async malloc", "async free", "native command"};
  return nouns.at(static_cast<std::size_t>(type));
}

std::string name_of(const Work& work) { return work.kernel != nullptr ? work.kernel->title() : ""; }

std::vector<runtime::Recorded> named(const std::vector<core::Command>& commands,
                                     const std::string& kernel_name) {
  std::vector<runtime::Recorded> steps;
  steps.reserve(commands.size());
  for (const core::Command& command : commands) {
    steps.push_back({type_of(command) == node_type::kernel ? kernel_name : "", command});
  }
  return steps;
}

void take_steps(Content& content, std::vector<runtime::Recorded> steps) {
  if (steps.size() == 1) {
    content.command = std::move(steps.front().command);
    content.make_call = std::move(steps.front().make_call);
    if (content.name.empty()) content.name = std::move(steps.front().name);
    return;
  }
  const auto chain = std::make_shared<core::Graph>();
  for (runtime::Recorded& step : steps) {
    const Number number = chain->add(make_content(std::move(step)));
    if (number > 1) chain->connect(number - 1, number);
  }
  content.inner = chain;
}

ContentPtr make_kernel_content(Work work) {
  const auto content = std::make_shared<Content>();
  content->type = node_type::kernel;
  content->name = name_of(work);
  content->accessors = work.accessors;
  if (!work.idle_launch) take_steps(*content, named(work.steps, content->name));
  work.after.clear();
  content->kernel_work = std::make_shared<Work>(std::move(work));
  return content;
}

std::string details_of(const core::Command& command) {
  if (const auto* const launch = std::get_if<core::Launch>(&command)) {
    return fmt::format("\n{} groups of {} work-items", launch->grid.groups(),
                       launch->grid.group_items());
  }
  if (const auto* const copy = std::get_if<core::Copy>(&command)) {
    return fmt::format("\n{} bytes\nfrom {:#x} to {:#x}", fmt::join(copy->extent, " x "),
                       copy->from.start, copy->to.start);
  }
  if (const auto* const fill = std::get_if<core::Fill>(&command)) {
    return fmt::format("\n{} bytes at {:#x}", fmt::join(fill->extent, " x "), fill->to.start);
  }
  return "";
}

}  // namespace

std::vector<runtime::Recorded> repeatable_steps(const Work& work, const Target& target) {
  if (work.repeatable) return {*work.repeatable};
  std::vector<runtime::Recorded> steps = named(work.steps, name_of(work));
  if (work.native) record_native_command(work, target, steps);
  return steps;
}

ContentPtr make_content(Work work, const Target& target) {
  if (work.kind == Work::Kind::kernel) return make_kernel_content(std::move(work));
  const auto content = std::make_shared<Content>();
  content->type = type_of(work);
  content->accessors = work.accessors;
  if (work.graph) {
    static_cast<Executable&>(*work.graph).copy_into(*content);
  } else {
    take_steps(*content, repeatable_steps(work, target));
  }
  return content;
}

ContentPtr make_content(runtime::Recorded step) {
  const auto content = std::make_shared<Content>();
  content->type = type_of(step.command);
  content->name = std::move(step.name);
  content->command = std::move(step.command);
  content->make_call = std::move(step.make_call);
  return content;
}

ContentPtr resized(const Content& content, const abi::Shape& shape, Device& device) {
  require(content.kernel_work != nullptr, errc::invalid,
          "only the node of a SYCL kernel has a range to update");
  Work work = *content.kernel_work;
  const abi::Shape& former = work.shape;
  require(former.form == Form::single || former.dimensions == shape.dimensions, errc::invalid,
          "kernel '{}' has {} dimensions, and the new range has {}", content.name,
          former.dimensions, shape.dimensions);
  require(!work.has_fixed_range && (former.form == Form::range || former.form == Form::nd_range),
          errc::feature_not_supported,
          "the range of kernel '{}' cannot be updated: that is for a parallel_for without "
          "reductions. Use a dynamic_command_group, or update the whole graph",
          content.name);
  if (const auto idle = std::exchange(work.idle_launch, nullptr)) work.steps = {*idle};
  auto& launch = std::get<core::Launch>(*std::ranges::find(
      work.steps, node_type::kernel, [](const core::Command& step) { return type_of(step); }));
  if (former.form == Form::range) {
    std::memcpy(&launch.arguments[work.extent_at], shape.global,
                sizeof(std::size_t) * shape.dimensions);
  }
  const std::optional<core::Grid> grid = grid_in_place_of(work, shape, *launch.kernel, device);
  if (!grid) {
    const auto idle = std::make_shared<Content>(content);
    idle->command = core::Marker{};
    idle->inner = nullptr;
    return idle;
  }
  launch.grid = *grid;
  return make_kernel_content(std::move(work));
}

void put(core::Graph& graph, Number number, ContentPtr content) {
  graph.set_child(number, content->inner ? content->inner->clone() : nullptr);
  graph.at(number).operation = std::move(content);
}

std::string label_for(const core::Graph::Node& node, bool is_verbose) {
  const ContentPtr content = content_of(node);
  std::string label = noun_for(content->type);
  if (!content->name.empty()) label += '\n' + content->name;
  if (node.child()) label += fmt::format("\ngraph_{}", node.child()->id());
  return is_verbose ? label + details_of(content->command) : label;
}

}  // namespace weft::sycl
