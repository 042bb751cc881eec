// sycl_ext_oneapi_graph: command groups that are described once, and then run many times.
#pragma once

#include <sycl/ext/oneapi/graph/node.hpp>

#define SYCL_EXT_ONEAPI_GRAPH 1

namespace sycl::ext::oneapi::experimental {

class dynamic_command_group;

template <>
class command_graph<graph_state::executable>
    : public ::sycl::detail::Reference<command_graph<graph_state::executable>> {
 public:
  command_graph() = delete;

  void update(const node& changed) {
    ::sycl::detail::abi::Object* const one = ::sycl::detail::object_of(changed);
    ::sycl::detail::check(::sycl::detail::abi::weft_sycl_update_nodes(object(), &one, 1));
  }
  void update(const std::vector<node>& changed) {
    ::sycl::detail::check(::sycl::detail::abi::weft_sycl_update_nodes(
        object(), ::sycl::detail::objects_of(changed).data(), changed.size()));
  }
  void update(const command_graph<graph_state::modifiable>& source);

  /// A graph has no allocations of its own.
  size_t get_required_mem_size() const noexcept { return 0; }

 private:
  friend ::sycl::detail::Inside;

  explicit command_graph(::sycl::detail::Handle handle) : Reference(std::move(handle)) {}
};

template <>
class command_graph<graph_state::modifiable>
    : public ::sycl::detail::Reference<command_graph<graph_state::modifiable>> {
  using Handle = ::sycl::detail::Handle;
  using Properties = const property_list&;

 public:
  command_graph(const context& in, const device& on, Properties properties = {})
      : Reference(Handle::make(::sycl::detail::abi::weft_sycl_make_graph,
                               ::sycl::detail::object_of(in), ::sycl::detail::object_of(on),
                               lend(properties).get())) {}
  explicit command_graph(const device& on, Properties properties = {})
      : command_graph(on.get_platform().khr_get_default_context(), on, properties) {}
  command_graph(const queue& model, Properties properties = {})
      : command_graph(model.get_context(), model.get_device(), properties) {}

  command_graph<graph_state::executable> finalize(Properties properties = {}) const {
    return ::sycl::detail::Inside::make<command_graph<graph_state::executable>>(
        Handle::make(::sycl::detail::abi::weft_sycl_finalise, object(), lend(properties).get()));
  }

  void begin_recording(const queue& recorded, Properties = {}) {
    call(::sycl::detail::abi::weft_sycl_begin_recording, recorded);
  }
  void begin_recording(const std::vector<queue>& recorded, Properties = {}) {
    for (const queue& each : recorded) begin_recording(each);
  }
  void end_recording() {
    ::sycl::detail::check(::sycl::detail::abi::weft_sycl_end_recording(object(), nullptr));
  }
  void end_recording(const queue& recorded) {
    call(::sycl::detail::abi::weft_sycl_end_recording, recorded);
  }
  void end_recording(const std::vector<queue>& recorded) {
    for (const queue& each : recorded) end_recording(each);
  }

  node add(Properties properties = {}) {
    return add([](handler&) {}, properties);
  }
  template <class Function, class = decltype(std::declval<Function&>()(std::declval<handler&>()))>
  node add(Function describe, Properties properties = {}) {
    return ::sycl::detail::submit<node>(object(), describe, lend(properties).get());
  }
  node add(const dynamic_command_group& choices, Properties properties = {});

  void make_edge(const node& from, const node& to) {
    call(::sycl::detail::abi::weft_sycl_make_edge, from, to);
  }

  void print_graph(const std::string& path, bool verbose = false) const {
    ::sycl::detail::check(
        ::sycl::detail::abi::weft_sycl_print_graph(object(), path.c_str(), verbose));
  }

  std::vector<node> get_nodes() const { return ask<std::vector<node>>("nodes"); }
  std::vector<node> get_root_nodes() const { return ask<std::vector<node>>("roots"); }
  bool empty() const { return ask<bool>("is_empty"); }
  size_t get_id() const noexcept { return ask<size_t>("id"); }

 private:
  friend ::sycl::detail::Inside;

  explicit command_graph(Handle handle) : Reference(std::move(handle)) {}

  const void* identity() const { return ::sycl::detail::identity_of(object()); }

  template <class T>
  T ask(const char* name) const {
    return ::sycl::detail::ask<T>(object(), name);
  }
  template <class Function, class... Objects>
  void call(Function function, const Objects&... objects) {
    ::sycl::detail::check(function(object(), ::sycl::detail::object_of(objects)...));
  }
};

command_graph(const context&, const device&, const property_list& = {}) -> command_graph<>;
command_graph(const device&, const property_list& = {}) -> command_graph<>;
command_graph(const queue&, const property_list& = {}) -> command_graph<>;

class dynamic_command_group : public ::sycl::detail::Reference<dynamic_command_group> {
 public:
  /// A template, so that only its users pay for the list's type.
  template <class Function = std::function<void(handler&)>>
  dynamic_command_group(const command_graph<>& graph,
                        const std::vector<std::common_type_t<Function>>& choices)
      : Reference(::sycl::detail::Handle::make(::sycl::detail::abi::weft_sycl_make_choices,
                                               ::sycl::detail::object_of(graph))) {
    for (const Function& each : choices) {
      ::sycl::detail::submit<::sycl::detail::Handle>(object(), each);
    }
    set_active_index(0);
  }

  size_t get_active_index() const { return ::sycl::detail::ask<size_t>(object(), "active_index"); }
  void set_active_index(size_t index) {
    ::sycl::detail::check(::sycl::detail::abi::weft_sycl_choose(object(), index));
  }
};

template <class T>
class dynamic_parameter {
  static_assert(sizeof(T) == 0,
                "dynamic_parameter needs handler::set_arg, which Weft does not have. Use a "
                "dynamic_command_group, or update the whole graph");
};

inline node command_graph<>::add(const dynamic_command_group& choices, Properties properties) {
  return ::sycl::detail::Inside::make<node>(
      Handle::make(::sycl::detail::abi::weft_sycl_add_choices, object(),
                   ::sycl::detail::object_of(choices), lend(properties).get()));
}

inline void command_graph<graph_state::executable>::update(const command_graph<>& source) {
  ::sycl::detail::check(
      ::sycl::detail::abi::weft_sycl_update_graph(object(), ::sycl::detail::object_of(source)));
}

}  // namespace sycl::ext::oneapi::experimental

namespace sycl {

inline void handler::ext_oneapi_graph(const detail::ExecutableGraph& graph) {
  detail::check(detail::abi::weft_sycl_launch_graph(object(), detail::object_of(graph)));
}

inline ext::oneapi::experimental::command_graph<> queue::ext_oneapi_get_graph() const {
  return detail::Inside::make<ext::oneapi::experimental::command_graph<>>(
      detail::Handle::make(detail::abi::weft_sycl_find_graph, object()));
}

}  // namespace sycl

template <sycl::ext::oneapi::experimental::graph_state State>
struct std::hash<sycl::ext::oneapi::experimental::command_graph<State>>
    : sycl::detail::HashByIdentity<sycl::ext::oneapi::experimental::command_graph<State>> {};
template <>
struct std::hash<sycl::ext::oneapi::experimental::dynamic_command_group>
    : sycl::detail::HashByObject<sycl::ext::oneapi::experimental::dynamic_command_group> {};
