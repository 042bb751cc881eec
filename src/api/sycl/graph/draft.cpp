#include "api/sycl/graph/draft.hpp"

#include <algorithm>
#include <set>

namespace weft::sycl {
namespace {

std::map<std::uint64_t, std::weak_ptr<Draft>>& drafts() {
  static auto* const all = new std::map<std::uint64_t, std::weak_ptr<Draft>>;
  return *all;
}

}  // namespace

std::unique_lock<std::recursive_mutex> lock_graphs() {
  static auto* const mutex = new std::recursive_mutex;  // Static destructors destroy graphs too.
  return std::unique_lock(*mutex);
}

std::shared_ptr<Draft> Draft::find(std::uint64_t id) {
  const auto found = drafts().find(id);
  return found != drafts().end() ? found->second.lock() : nullptr;
}

std::shared_ptr<Draft> Draft::make(Context& context, Device& device, std::uint64_t flags) {
  context.require_member(device);
  auto draft = std::make_shared<Draft>(context, device, flags);
  drafts()[draft->id()] = draft;
  return draft;
}

Draft::~Draft() {
  const auto hold = lock_graphs();
  drafts().erase(id());
}

Number Draft::number_of(core::NodeName name) const {
  require(name.graph_id == id(), errc::invalid, "the node or event belongs to another graph");
  return name.number;
}

std::vector<Number> Draft::leaves() const {
  std::vector<Number> found;
  for (const auto& [number, node] : graph_.nodes()) {
    if (node.is_leaf()) found.push_back(number);
  }
  return found;
}

void Draft::require_fit(const Content& content) const {
  require(content.accessors.empty() || (flags_ & abi::assume_buffer_outlives_graph) != 0,
          errc::invalid,
          "a graph can use buffers only if it is made with "
          "property::graph::assume_buffer_outlives_graph");
}

std::vector<Number> Draft::users_before(const Content& content) const {
  std::set<Number> earlier;
  for (const Ref<BufferAccessor>& accessor : content.accessors) {
    const auto found = users_.find(accessor->storage);
    if (found == users_.end()) continue;
    const Users::Use use = accessor->use();
    const auto search = [&](const std::vector<User>& users) {
      for (const User& user : users) {
        if (use.overlaps(user.use)) earlier.insert(user.node);
      }
    };
    search(found->second.writers);
    if (use.writes) search(found->second.readers);
  }
  return {earlier.begin(), earlier.end()};
}

void Draft::note_user(const Content& content, Number number) {
  for (const Ref<BufferAccessor>& accessor : content.accessors) {
    const Users::Use use = accessor->use();
    auto& [writers, readers] = users_[accessor->storage];
    if (use.writes) {
      const auto is_superseded = [&](const User& user) { return use.covers(user.use); };
      std::erase_if(writers, is_superseded);
      std::erase_if(readers, is_superseded);
    }
    (use.writes ? writers : readers).push_back({use, number});
  }
}

Number Draft::add(const ContentPtr& content, std::span<const Number> after) {
  require_fit(*content);
  const Number number = graph_.add(content, content->inner ? content->inner->clone() : nullptr);
  for (const Number earlier : after) graph_.connect(earlier, number);
  for (const Number earlier : users_before(*content)) graph_.connect(earlier, number);
  note_user(*content, number);
  return number;
}

Number Draft::add(const std::shared_ptr<Choices>& choices, std::span<const Number> after) {
  const auto edges_of = [&](const Choices::Choice& choice) {
    std::set<Number> edges(after.begin(), after.end());
    for (const core::NodeName& name : choice.after) edges.insert(number_of(name));
    for (const Number user : users_before(*choice.content)) edges.insert(user);
    return std::vector(edges.begin(), edges.end());
  };
  const Choices::Choice& active = choices->list.at(choices->active);
  const std::vector<Number> edges = edges_of(active);
  for (const Choices::Choice& choice : choices->list) {
    require(edges_of(choice) == edges, errc::invalid,
            "the functions of a dynamic_command_group must all depend on the same nodes");
  }
  const Number number = add(active.content, edges);
  for (const Choices::Choice& choice : choices->list) note_user(*choice.content, number);
  choices->nodes.push_back(number);
  choices_[number] = choices;
  return number;
}

bool Draft::leads_to(Number from, Number to) const {
  std::set<Number> seen;
  for (std::vector<Number> frontier{from}; !frontier.empty();) {
    const Number number = frontier.back();
    frontier.pop_back();
    if (number == to) return true;
    for (const core::Graph::Link& link : graph_.at(number).dependants()) {
      if (seen.insert(link.node).second) frontier.push_back(link.node);
    }
  }
  return false;
}

void Draft::connect(Number from, Number to) {
  require(from != to, errc::invalid, "a node cannot depend on itself");
  require((flags_ & abi::no_cycle_check) != 0 || !leads_to(to, from), errc::invalid,
          "the edge would close a cycle, since its source already follows its destination");
  graph_.connect(from, to);
}

void Draft::choose(Choices& choices, std::size_t index) {
  require(index < choices.list.size(), errc::invalid,
          "the dynamic_command_group has {} functions, and so none with the index {}",
          choices.list.size(), index);
  choices.active = index;
  for (const Number number : choices.nodes) put(graph_, number, choices.list[index].content);
}

void Draft::resize(Number number, const abi::Shape& shape) {
  ContentPtr content = resized(*content_of(graph_.at(number)), shape, device);
  const auto found = choices_.find(number);
  if (found == choices_.end()) return put(graph_, number, std::move(content));
  Choices& choices = *found->second;
  choices.list[choices.active].content = std::move(content);
  choose(choices, choices.active);
}

std::vector<core::NodeName> nodes_before(const Work& work) {
  std::vector<core::NodeName> nodes;
  for (const Ref<Event>& event : work.after) {
    require(!event->end, errc::invalid,
            "a command that goes into a graph can depend only on events that were recorded into "
            "the same graph");
    if (event->node) nodes.push_back(*event->node);
  }
  return nodes;
}

}  // namespace weft::sycl
