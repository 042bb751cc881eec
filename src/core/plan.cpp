#include "core/plan.hpp"

#include <unordered_map>

#include "core/observer.hpp"
#include "core/queue.hpp"
#include "core/task.hpp"

namespace weft::core {
namespace {

bool does_nothing(const Operation& operation) {
  return std::holds_alternative<Marker>(operation.command) && !operation.on_launch;
}

bool can_be_a_step(const Operation& operation) {
  bool uses_buffers = false;
  for_each_use(operation.command, host,
               [&](Buffer&, Range, Access, Place) { uses_buffers = true; });
  const auto* const launch = std::get_if<Launch>(&operation.command);
  const bool has_pieces = launch != nullptr && !launch->edges.empty();
  return needs_device(operation.command) && !uses_buffers && !has_pieces && !operation.on_launch &&
         !Observer::any_wants_times();  // A step has no times of its own.
}

Device& device_of(const Operation* operation, Device& launcher) {
  return operation != nullptr && operation->device != nullptr ? *operation->device : launcher;
}

}  // namespace

Plan::Plan(const Graph& graph, bool uses_node_priorities)
    : uses_node_priorities_(uses_node_priorities) {
  std::vector<Vertex> vertices;
  splice(graph, {}, vertices);

  std::vector<Index> stage_of;
  stage_of.reserve(vertices.size());
  for (const Vertex& vertex : vertices) {
    // A disabled node gets its place too, so that enabling it changes no stage.
    const auto operation = vertex.node != nullptr ? vertex.node->operation : nullptr;
    const bool is_unbranched =
        vertex.after.size() == 1 && vertices[vertex.after[0]].dependants == 1;
    // Joining an earlier stage, even an empty one, would have a call made out of turn.
    const bool makes_call = operation && operation->make_call;
    if (is_unbranched && !makes_call &&
        try_to_extend(stages_[stage_of[vertex.after[0]]], operation)) {
      stage_of.push_back(stage_of[vertex.after[0]]);
    } else {
      Stage stage;
      for (const Index earlier : vertex.after) {
        stage.after.push_back(stage_of[earlier]);
        stages_[stage_of[earlier]].is_leaf = false;
      }
      try_to_extend(stage, operation);
      stage_of.push_back(stages_.size());
      stages_.push_back(std::move(stage));
    }
    if (vertex.node != nullptr) {
      stages_[stage_of.back()].nodes.push_back(vertex.node);
    }
  }
  bind();
}

std::shared_ptr<const Plan> Plan::revised() const {
  const auto copy = std::make_shared<Plan>(*this);
  return copy->bind() ? copy : nullptr;
}

bool Plan::bind() {
  retained_.clear();
  makes_calls_ = false;
  for (const Graph* const graph : graphs_) {
    for (const auto& [object, count] : graph->retained) {
      retained_.push_back(object);
    }
  }
  for (Stage& stage : stages_) {
    stage.first.reset();
    stage.steps.reset();
    for (const Graph::Node* const node : stage.nodes) {
      if (node->is_enabled && !try_to_extend(stage, node->operation)) {
        return false;
      }
    }
    makes_calls_ |= stage.first && stage.first->make_call;
  }
  return true;
}

std::vector<Plan::Index> Plan::splice(const Graph& graph, const std::vector<Index>& after,
                                      std::vector<Vertex>& vertices) {
  const auto add = [&](const Graph::Node* node, std::vector<Index> earlier) {
    for (const Index index : earlier) {
      ++vertices[index].dependants;
    }
    vertices.push_back({node, std::move(earlier)});
    return vertices.size() - 1;
  };
  graphs_.push_back(&graph);
  std::unordered_map<Graph::Number, Index> vertex_of(graph.nodes().size());
  std::vector<Index> leaves;
  for (const Graph::Number number : graph.order().nodes) {
    const Graph::Node& node = graph.at(number);
    std::vector<Index> earlier = node.is_root() ? after : std::vector<Index>();
    for (const Graph::Link& link : node.dependencies()) {
      earlier.push_back(vertex_of.at(link.node));
    }
    if (node.child()) {
      earlier = splice(*node.child(), {add(nullptr, std::move(earlier))}, vertices);
    }
    vertex_of[number] = add(node.child() ? nullptr : &node, std::move(earlier));
    if (node.is_leaf()) {
      leaves.push_back(vertices.size() - 1);
    }
  }
  return leaves.empty() ? after : leaves;
}

bool Plan::try_to_extend(Stage& stage, const std::shared_ptr<const Operation>& operation) const {
  if (!operation || does_nothing(*operation)) {
    return true;
  }
  const bool is_step = can_be_a_step(*operation);
  if (!stage.first) {
    stage.first = operation;
    stage.steps = is_step ? std::make_shared<Steps>() : nullptr;
  } else if (!is_step || !stage.steps || stage.first->device != operation->device ||
             priority_of(*stage.first) != priority_of(*operation)) {
    return false;
  }
  if (is_step) {
    stage.steps->list.push_back({{operation, &operation->command}});
  }
  return true;
}

std::optional<Priority> Plan::priority_of(const Operation& operation) const {
  return uses_node_priorities_ ? operation.priority : std::nullopt;
}

Command Plan::command_of(const Stage& stage) {
  if (stage.steps) {
    return Sequence{stage.steps};
  }
  return stage.first ? stage.first->command : Marker{};
}

bool Plan::admit(Device& launcher) const {
  bool is_brief = true;
  for (const Stage& stage : stages_) {
    if (!stage.first) {
      continue;
    }
    is_brief &= core::admit(command_of(stage), device_of(stage.first.get(), launcher));
    if (const std::optional<Priority> priority = priority_of(*stage.first); priority > 0) {
      Queue::note_use_of(*priority);
      is_brief = false;
    }
  }
  return is_brief;
}

void Plan::unfold(Task& entry, const std::shared_ptr<Task>& whole,
                  std::vector<std::shared_ptr<Task>>& tasks) const {
  tasks.reserve(stages_.size());
  for (const Stage& stage : stages_) {
    const Operation* const first = stage.first.get();
    Command command = first != nullptr && first->make_call ? first->make_call() : command_of(stage);
    const std::shared_ptr<Task>& task = tasks.emplace_back(std::make_shared<Task>(
        device_of(first, whole->device_), std::move(command), whole->queue_));
    task->whole_ = whole.get();
    if (stage.is_leaf) {
      Task::follow(whole, *task, Task::Link::result);
    }
    if (stage.after.empty()) {
      Task::follow(task, entry, Task::Link::result);
    }
    for (const Index earlier : stage.after) {
      Task::follow(task, *tasks[earlier], Task::Link::result);
    }
    if (first != nullptr) {
      task->priority_ = priority_of(*first).value_or(task->priority_);
      if (first->on_launch) {
        task->is_observed_ = true;
        first->on_launch(task);
      }
    }
  }
}

}  // namespace weft::core
