// The objects behind command_graph, node and dynamic_command_group, and their calls.

#include <cerrno>
#include <cstring>
#include <fstream>
#include <sycl/ext/oneapi/graph/abi.hpp>

#include "api/sycl/graph/executable.hpp"
#include "api/sycl/graph/recording.hpp"
#include "core/graph_dot.hpp"

namespace weft::sycl {
namespace {

class Node final : public Object {
 public:
  Node(std::shared_ptr<Draft> draft, Number number) : draft(std::move(draft)), number(number) {}

  [[nodiscard]] core::NodeName name() const { return {draft->id(), number}; }

  Answer ask(std::string_view name, Object* other) override {
    const auto hold = lock_graphs();
    const core::Graph::Node& node = draft->graph().at(number);
    if (name == "identity") return static_cast<const void*>(&node);
    if (name == "type") return content_of(node)->type;
    if (name == "predecessors") return nodes_at(node.dependencies());
    if (name == "successors") return nodes_at(node.dependants());
    return Object::ask(name, other);
  }

  const std::shared_ptr<Draft> draft;
  const Number number;

 private:
  [[nodiscard]] std::vector<Ref<Node>> nodes_at(const std::vector<core::Graph::Link>& links) const {
    std::vector<Ref<Node>> nodes;
    nodes.reserve(links.size());
    for (const core::Graph::Link& link : links) nodes.push_back(make<Node>(draft, link.node));
    return nodes;
  }
};

/// A target whose command groups are for a draft.
class ForDraft : public Target {
 public:
  explicit ForDraft(std::shared_ptr<Draft> draft)
      : Target(*draft->context, draft->device, Callback()), draft(std::move(draft)) {}

  const std::shared_ptr<Draft> draft;
};

class Graph final : public ForDraft {
 public:
  /// Needs the lock.
  explicit Graph(std::shared_ptr<Draft> given) : ForDraft(std::move(given)) {
    ++draft->handle_count;
  }

  ~Graph() override {
    const auto hold = lock_graphs();
    if (--draft->handle_count == 0) end_recording(*draft, nullptr);
  }

  Ref<Object> submit(Work work, const abi::Properties* properties) override {
    require(work.kind != Work::Kind::barrier, errc::invalid,
            "a barrier needs a queue. Add an empty node with depends_on_all_leaves instead");
    const std::vector<core::NodeName> named = nodes_before(work);
    const ContentPtr content = make_content(std::move(work), *this);
    const auto hold = lock_graphs();
    std::vector<Number> after = nodes_in(*properties);
    for (const core::NodeName& name : named) after.push_back(draft->number_of(name));
    require_explicit();
    return make<Node>(draft, draft->add(content, after));
  }

  Answer ask(std::string_view name, Object* other) override {
    const auto hold = lock_graphs();
    if (name == "identity") return static_cast<const void*>(draft.get());
    if (name == "id") return draft->id();
    if (name == "is_empty") return draft->graph().nodes().empty();
    if (name != "nodes" && name != "roots") return Object::ask(name, other);
    std::vector<Ref<Node>> nodes;
    for (const auto& [number, node] : draft->graph().nodes()) {
      if (name == "nodes" || node.is_root()) nodes.push_back(make<Node>(draft, number));
    }
    return nodes;
  }

  void require_explicit() const {
    require(!is_being_recorded(*draft), errc::invalid,
            "a graph takes no explicit nodes or edges while it records a queue. Call "
            "end_recording first");
  }

  [[nodiscard]] Number number_of(abi::Object* node) const {
    const Node* const known = as<Node>(node);
    require(known != nullptr, errc::invalid, "a node's properties can name only nodes");
    return draft->number_of(known->name());
  }

  /// Those that a new node with these properties depends on.
  [[nodiscard]] std::vector<Number> nodes_in(const abi::Properties& properties) const {
    std::vector<Number> nodes;
    if ((properties.flags & abi::depends_on_all_leaves) != 0) nodes = draft->leaves();
    for (abi::Object* const each : std::span(properties.objects, properties.object_count)) {
      nodes.push_back(number_of(each));
    }
    return nodes;
  }
};

class DynamicGroup final : public ForDraft {
 public:
  using ForDraft::ForDraft;

  Ref<Object> submit(Work work, const abi::Properties* /*properties*/) override {
    require(work.kind == Work::Kind::kernel || work.kind == Work::Kind::host_task, errc::invalid,
            "a dynamic_command_group can have only kernels or host tasks");
    std::vector<core::NodeName> after = nodes_before(work);
    ContentPtr content = make_content(std::move(work), *this);
    const auto hold = lock_graphs();
    draft->require_fit(*content);
    require(choices->list.empty() || choices->list.front().content->type == content->type,
            errc::invalid, "a dynamic_command_group cannot have both kernels and host tasks");
    choices->list.push_back({std::move(content), std::move(after)});
    return this;
  }

  Answer ask(std::string_view name, Object* other) override {
    const auto hold = lock_graphs();
    return name == "active_index" ? choices->active : Object::ask(name, other);
  }

  const std::shared_ptr<Choices> choices = std::make_shared<Choices>();
};

void print(const core::Graph& graph, const std::string& path, bool is_verbose) {
  require(path.ends_with(".dot"), errc::invalid,
          "cannot write '{}': a graph is drawn in DOT, so the name must end in .dot", path);
  std::ofstream file(path);
  file << core::to_dot(graph, [&](core::NodeName, const core::Graph::Node& node) {
    return label_for(node, is_verbose);
  }) << std::flush;
  require(file.good(), errc::invalid, "cannot write '{}': {}", path, std::strerror(errno));
}

template <class Body>
abi::Result graph_call(Body body, const char* entry = __builtin_FUNCTION()) {
  const auto locked = [&] {
    const auto hold = lock_graphs();
    body();
  };
  return boundary(locked, entry);
}

}  // namespace
extern "C" {

abi::Result weft_sycl_make_graph(abi::Object* context, abi::Object* device,
                                 const abi::Properties* properties, abi::Object** graph) noexcept {
  return graph_call([&] {
    *graph = make<Graph>(
                 Draft::make(unwrap<Context>(context), unwrap<Device>(device), properties->flags))
                 .hand_over();
  });
}

abi::Result weft_sycl_make_edge(abi::Object* graph, abi::Object* from, abi::Object* to) noexcept {
  return graph_call([&] {
    const auto& whole = unwrap<Graph>(graph);
    whole.require_explicit();
    whole.draft->connect(whole.number_of(from), whole.number_of(to));
  });
}

abi::Result weft_sycl_resize_node(abi::Object* node, const abi::Shape* shape) noexcept {
  return graph_call([&] {
    const auto& kernel = unwrap<Node>(node);
    kernel.draft->resize(kernel.number, *shape);
  });
}

abi::Result weft_sycl_print_graph(abi::Object* graph, const char* path, bool is_verbose) noexcept {
  return graph_call([&] { print(unwrap<Graph>(graph).draft->graph(), path, is_verbose); });
}

abi::Result weft_sycl_begin_recording(abi::Object* graph, abi::Object* queue) noexcept {
  return graph_call([&] { begin_recording(unwrap<Graph>(graph).draft, unwrap<Queue>(queue)); });
}

abi::Result weft_sycl_end_recording(abi::Object* graph, abi::Object* queue) noexcept {
  return graph_call([&] {
    end_recording(*unwrap<Graph>(graph).draft, queue != nullptr ? &unwrap<Queue>(queue) : nullptr);
  });
}

abi::Result weft_sycl_find_graph(abi::Object* queue, abi::Object** graph) noexcept {
  return graph_call([&] { *graph = make<Graph>(draft_of(unwrap<Queue>(queue))).hand_over(); });
}

abi::Result weft_sycl_find_node(abi::Object* event, abi::Object** node) noexcept {
  return graph_call([&] {
    const std::optional<core::NodeName>& name = unwrap<Event>(event).node;
    std::shared_ptr<Draft> draft = name ? Draft::find(name->graph_id) : nullptr;
    if (!name || !draft) {
      refuse(errc::invalid, "the event is not of a command that was recorded into a live graph");
    }
    *node = make<Node>(std::move(draft), name->number).hand_over();
  });
}

abi::Result weft_sycl_make_choices(abi::Object* graph, abi::Object** choices) noexcept {
  return graph_call([&] { *choices = make<DynamicGroup>(unwrap<Graph>(graph).draft).hand_over(); });
}

abi::Result weft_sycl_choose(abi::Object* choices, std::size_t index) noexcept {
  return graph_call([&] {
    const auto& group = unwrap<DynamicGroup>(choices);
    group.draft->choose(*group.choices, index);
  });
}

abi::Result weft_sycl_add_choices(abi::Object* graph, abi::Object* choices,
                                  const abi::Properties* properties, abi::Object** node) noexcept {
  return graph_call([&] {
    const auto& whole = unwrap<Graph>(graph);
    const auto& group = unwrap<DynamicGroup>(choices);
    require(group.draft == whole.draft, errc::invalid,
            "the dynamic_command_group was made for another graph");
    whole.require_explicit();
    *node = make<Node>(whole.draft, whole.draft->add(group.choices, whole.nodes_in(*properties)))
                .hand_over();
  });
}

abi::Result weft_sycl_finalise(abi::Object* graph, const abi::Properties* properties,
                               abi::Object** executable) noexcept {
  return graph_call([&] {
    *executable =
        make<Executable>(*unwrap<Graph>(graph).draft, (properties->flags & abi::updatable) != 0)
            .hand_over();
  });
}

abi::Result weft_sycl_launch_graph(abi::Object* group, abi::Object* executable) noexcept {
  return boundary([&] {
    auto& described = unwrap<Group>(group);
    auto& graph = unwrap<Executable>(executable);
    graph.require_suits(*described.target->context, described.target->device);
    described.begin(Work::Kind::graph);
    described.work.graph = &graph;
  });
}

abi::Result weft_sycl_update_graph(abi::Object* executable, abi::Object* graph) noexcept {
  return graph_call([&] { unwrap<Executable>(executable).update(*unwrap<Graph>(graph).draft); });
}

abi::Result weft_sycl_update_nodes(abi::Object* executable, abi::Object* const* nodes,
                                   std::size_t count) noexcept {
  return graph_call([&] {
    if (count == 0) return;
    const Draft& original = *unwrap<Node>(nodes[0]).draft;
    std::vector<Number> numbers;
    for (abi::Object* const each : std::span(nodes, count)) {
      numbers.push_back(original.number_of(unwrap<Node>(each).name()));
    }
    unwrap<Executable>(executable).update(original, numbers);
  });
}

}  // extern "C"
}  // namespace weft::sycl
