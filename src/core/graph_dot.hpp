#pragma once

#include <functional>
#include <string>

#include "core/executable_graph.hpp"

namespace weft::core {

/// Gives a node's text, which may have several lines and any characters.
using NodeLabel = std::function<std::string(NodeName name, const Graph::Node& node)>;

/// A graph in Graphviz's DOT language. Each child is a cluster beside its parent's.
std::string to_dot(const Graph& outermost, const NodeLabel& label_for);

}  // namespace weft::core
