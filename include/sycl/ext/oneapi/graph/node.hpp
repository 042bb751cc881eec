// A graph's nodes, and the properties of graphs and nodes.
#pragma once

#include <sycl/commands/queue.hpp>
#include <sycl/ext/oneapi/graph/abi.hpp>

namespace sycl::detail {

template <abi::Flag Flag>
using GraphProperty = Property<Flag, Owner::other>;

}  // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

class node : public ::sycl::detail::Reference<node> {
 public:
  node() = delete;

  node_type get_type() const { return ::sycl::detail::ask<node_type>(object(), "type"); }
  std::vector<node> get_predecessors() const { return neighbours("predecessors"); }
  std::vector<node> get_successors() const { return neighbours("successors"); }

  static node get_node_from_event(const event& recorded) {
    using namespace ::sycl::detail;
    return node(Handle::make(::sycl::detail::abi::weft_sycl_find_node, object_of(recorded)));
  }

  template <int Dimensions>
  void update_nd_range(nd_range<Dimensions> extent) {
    resize(::sycl::detail::shape_of(extent));
  }
  template <int Dimensions>
  void update_range(range<Dimensions> extent) {
    resize(::sycl::detail::shape_of(::sycl::detail::KernelForm::range, extent));
  }

 private:
  friend ::sycl::detail::Inside;

  explicit node(::sycl::detail::Handle handle) : Reference(std::move(handle)) {}

  const void* identity() const { return ::sycl::detail::identity_of(object()); }

  std::vector<node> neighbours(const char* which) const {
    return ::sycl::detail::ask<std::vector<node>>(object(), which);
  }

  void resize(const ::sycl::detail::abi::Shape& shape) {
    ::sycl::detail::check(::sycl::detail::abi::weft_sycl_resize_node(object(), &shape));
  }
};

namespace property {
namespace graph {

struct no_cycle_check : ::sycl::detail::GraphProperty<::sycl::detail::abi::no_cycle_check> {};
struct assume_buffer_outlives_graph
    : ::sycl::detail::GraphProperty<::sycl::detail::abi::assume_buffer_outlives_graph> {};
struct updatable : ::sycl::detail::GraphProperty<::sycl::detail::abi::updatable> {};
struct enable_profiling : ::sycl::detail::GraphProperty<::sycl::detail::abi::graph_profiling> {};

}  // namespace graph
namespace node {

struct depends_on_all_leaves
    : ::sycl::detail::GraphProperty<::sycl::detail::abi::depends_on_all_leaves> {};

class depends_on : public ::sycl::detail::GraphProperty<::sycl::detail::abi::depends_on> {
  using Handle = ::sycl::detail::Handle;

 public:
  template <class... Nodes,
            class = std::enable_if_t<(std::is_same_v<Nodes, experimental::node> && ...)>>
  depends_on(const Nodes&... nodes) : nodes_{Handle::share(::sycl::detail::object_of(nodes))...} {}

  void weft_add_to(::sycl::detail::PropertyValues& values) const {
    for (const Handle& each : nodes_) values.objects.push_back(each);
  }

 private:
  std::vector<Handle> nodes_;
};

}  // namespace node
}  // namespace property
}  // namespace sycl::ext::oneapi::experimental

template <>
struct std::hash<sycl::ext::oneapi::experimental::node>
    : sycl::detail::HashByIdentity<sycl::ext::oneapi::experimental::node> {};
