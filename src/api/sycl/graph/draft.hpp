#pragma once

#include <map>
#include <mutex>

#include "api/sycl/graph/content.hpp"

namespace weft::sycl {

/// One lock guards all modifiable graphs. What a node holds may destroy another graph.
std::unique_lock<std::recursive_mutex> lock_graphs();

/// The command groups of which a node does one. That can change, for all such nodes at once.
struct Choices {
  struct Choice {
    ContentPtr content;
    std::vector<core::NodeName> after;
  };

  std::vector<Choice> list;
  std::size_t active = 0;
  std::vector<Number> nodes;
};

/// A modifiable graph: its nodes, and the rules for its edges. Everything here needs the lock.
class Draft {
 public:
  /// Null once the graph and all its nodes are gone.
  static std::shared_ptr<Draft> find(std::uint64_t id);
  static std::shared_ptr<Draft> make(Context& context, Device& device, std::uint64_t flags);

  /// For `make`.
  Draft(Context& context, Device& device, std::uint64_t flags)
      : context(&context), device(device), flags_(flags) {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  [[nodiscard]] const core::Graph& graph() const { return graph_; }
  [[nodiscard]] std::uint64_t id() const { return graph_.id(); }
  /// Refuses a node of another graph.
  [[nodiscard]] Number number_of(core::NodeName name) const;
  [[nodiscard]] std::vector<Number> leaves() const;
  /// Refuses buffers that the program has not promised to keep.
  void require_fit(const Content& content) const;

  /// The node also follows those whose buffers it uses.
  Number add(const ContentPtr& content, std::span<const Number> after);
  Number add(const std::shared_ptr<Choices>& choices, std::span<const Number> after);
  void connect(Number from, Number to);
  void choose(Choices& choices, std::size_t index);
  void resize(Number number, const abi::Shape& shape);

  const Ref<Context> context;
  Device& device;
  /// Of the program's objects for it. Nodes do not count.
  std::size_t handle_count = 0;
  /// Of the queues that are or were recorded. See recording.cpp.
  struct Recordings;
  std::shared_ptr<Recordings> recordings;

 private:
  struct User {
    Users::Use use;
    Number node;
  };
  /// Apart, so that a reader need not pass all the others.
  struct BufferUsers {
    std::vector<User> writers;
    std::vector<User> readers;
  };

  [[nodiscard]] std::vector<Number> users_before(const Content& content) const;
  void note_user(const Content& content, Number number);
  [[nodiscard]] bool leads_to(Number from, Number to) const;

  std::uint64_t flags_;
  core::Graph graph_;
  std::map<std::shared_ptr<Storage>, BufferUsers> users_;
  std::map<Number, std::shared_ptr<Choices>> choices_;
};

/// The nodes that the work names through its events. Refuses an event that is not of a node.
std::vector<core::NodeName> nodes_before(const Work& work);

}  // namespace weft::sycl
