#pragma once

#include <sycl/ext/oneapi/graph/enums.hpp>

#include "api/sycl/group.hpp"
#include "runtime/shared_queue.hpp"

namespace weft::sycl {

using ::sycl::ext::oneapi::experimental::node_type;
using Number = core::Graph::Number;

/// What a node does. Every operation in SYCL's graphs is one of these.
struct Content final : core::Operation {
  node_type type = node_type::empty;
  std::string name;
  /// It runs in place of the command, for a sub-graph or for work that takes several steps.
  std::shared_ptr<const core::Graph> inner;
  std::vector<Ref<BufferAccessor>> accessors;
  std::shared_ptr<const Work> kernel_work;  ///< From which a kernel gets another range.
};

using ContentPtr = std::shared_ptr<const Content>;

inline ContentPtr content_of(const core::Graph::Node& node) {
  return std::static_pointer_cast<const Content>(node.operation);
}

/// The work as commands that can run many times, each after the one before. Calls the function of a
/// native command.
std::vector<runtime::Recorded> repeatable_steps(const Work& work, const Target& target);

ContentPtr make_content(Work work, const Target& target);
ContentPtr make_content(runtime::Recorded step);
/// The same kernel, over another range.
ContentPtr resized(const Content& content, const abi::Shape& shape, Device& device);

/// Makes a node do that.
void put(core::Graph& graph, Number number, ContentPtr content);

/// For a drawing.
std::string label_for(const core::Graph::Node& node, bool is_verbose);

}  // namespace weft::sycl
