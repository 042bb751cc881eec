// The part of <sycl/detail/abi.hpp> that is for graphs, under the same rules.
#pragma once

#include <sycl/detail/abi.hpp>

namespace sycl::detail::abi {

#pragma GCC visibility push(default)
extern "C" {

/// It takes command groups as a queue does.
Result weft_sycl_make_graph(Object* context, Object* device, const Properties* properties,
                            Object** graph) noexcept;
Result weft_sycl_make_edge(Object* graph, Object* from, Object* to) noexcept;
Result weft_sycl_resize_node(Object* node, const Shape* shape) noexcept;
Result weft_sycl_print_graph(Object* graph, const char* path, bool is_verbose) noexcept;

Result weft_sycl_begin_recording(Object* graph, Object* queue) noexcept;
/// With no queue, for all of them.
Result weft_sycl_end_recording(Object* graph, Object* queue) noexcept;
Result weft_sycl_find_graph(Object* queue, Object** graph) noexcept;
Result weft_sycl_find_node(Object* event, Object** node) noexcept;

/// A dynamic command group. Each group that it then takes is one of its choices.
Result weft_sycl_make_choices(Object* graph, Object** choices) noexcept;
Result weft_sycl_choose(Object* choices, std::size_t index) noexcept;
Result weft_sycl_add_choices(Object* graph, Object* choices, const Properties* properties,
                             Object** node) noexcept;

Result weft_sycl_finalise(Object* graph, const Properties* properties,
                          Object** executable) noexcept;
Result weft_sycl_launch_graph(Object* group, Object* executable) noexcept;
Result weft_sycl_update_graph(Object* executable, Object* graph) noexcept;
Result weft_sycl_update_nodes(Object* executable, Object* const* nodes, std::size_t count) noexcept;
}
#pragma GCC visibility pop

}  // namespace sycl::detail::abi
