#include "core/graph_dot.hpp"

#include <fmt/core.h>

#include <deque>

namespace weft::core {
namespace {

/// Inside quotes, and outside a record, only these mean anything to Graphviz.
std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    if (letter == '\n') {
      result += "\\n";
    } else if (letter == '&') {
      result += "&amp;";
    } else {
      result += letter == '"' || letter == '\\' ? std::string{'\\', letter} : std::string{letter};
    }
  }
  return result;
}

}  // namespace

std::string to_dot(const Graph& outermost, const NodeLabel& label_for) {
  std::string text = "digraph dot {\n  node [shape=box];\n";
  for (std::deque<const Graph*> graphs{&outermost}; !graphs.empty(); graphs.pop_front()) {
    const std::uint64_t id = graphs.front()->id();
    text += fmt::format("  subgraph cluster_{0} {{\n    label=\"graph_{0}\";\n", id);
    for (const auto& [number, node] : graphs.front()->nodes()) {
      text += fmt::format("    graph_{}_node_{} [label=\"{}\"];\n", id, number,
                          escaped(label_for({id, number}, node)));
      for (const Graph::Link& link : node.dependencies()) {
        text +=
            fmt::format("    graph_{0}_node_{1} -> graph_{0}_node_{2};\n", id, link.node, number);
      }
      if (node.child()) {
        graphs.push_back(node.child().get());
      }
    }
    text += "  }\n";
  }
  return text + "}\n";
}

}  // namespace weft::core
