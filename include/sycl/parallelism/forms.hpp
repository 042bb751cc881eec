// The forms of kernels. Each wraps the program's function in a body that takes no arguments.
#pragma once

#include <sycl/detail/entry.hpp>
#include <sycl/parallelism/nd_item.hpp>
#include <sycl/parallelism/specialisation.hpp>

namespace sycl::detail {

using KernelForm = abi::Shape::Form;

template <int D>
abi::Shape shape_of(KernelForm form, const range<D>& global, const range<D>& local = {},
                    const id<D>& offset = {}) {
  abi::Shape shape{form, D, {1, 1, 1}, {}, {}};
  for (int d = 0; d < D; ++d) {
    shape.global[d] = global[d];
    shape.local[d] = local[d];
    shape.offset[d] = offset[d];
  }
  return shape;
}

/// As std::is_invocable, which takes several times as long to instantiate.
template <class Signature, class = void>
inline constexpr bool can_call = false;
template <class Function, class... Arguments>
inline constexpr bool
    can_call<void(Function&, Arguments...),
             decltype(void(std::declval<const Function&>()(std::declval<Arguments>()...)))> = true;

template <class Function, class... Arguments>
constexpr bool is_kernel_of() {
  if constexpr (can_call<void(Function&, Arguments...)>) {
    return true;
  } else {
    return can_call<void(Function&, Arguments..., kernel_handler)>;
  }
}

/// Adds a kernel_handler if the function wants one.
template <class Function, class... Arguments>
__WEFT_THIN void call_kernel(const Function& function, Arguments&&... arguments) {
  if constexpr (can_call<void(Function&, Arguments...)>) {
    function(static_cast<Arguments&&>(arguments)...);
  } else if constexpr (can_call<void(Function&, Arguments..., kernel_handler)>) {
    function(static_cast<Arguments&&>(arguments)..., Inside::make<kernel_handler>());
  } else {
    static_assert(sizeof(Function) == 0,
                  "a kernel's operator() must be const, and take what its launch gives: nothing "
                  "for single_task, an item for a range, an nd_item for an nd_range or a group for "
                  "parallel_for_work_group, then a reference for each reduction");
  }
}

/// Gives the function an item with an offset, unless it only takes one without.
template <class Function, int D, class... Reducers>
__WEFT_THIN void call_with_item(const Function& function, const id<D>& at, const range<D>& extent,
                                Reducers&... reducers) {
  using Item = item<D, is_kernel_of<Function, item<D>, Reducers&...>()>;
  call_kernel(function, Inside::make<Item>(at, extent), reducers...);
}

template <class Function>
struct SingleBody {
  __WEFT_THIN void operator()() const { call_kernel(function); }

  Function function;
};

template <int D, class Function>
struct RangeBody {
  __WEFT_THIN void operator()() const {
    if (__weft_global_id(0) >= extent[D - 1]) return;
    call_with_item(function, Here<D>::global_id(), extent);
  }

  Function function;
  range<D> extent;
};

template <int D, class Function>
struct OffsetBody {
  __WEFT_THIN void operator()() const {
    if (__weft_global_id(0) >= extent[D - 1]) return;
    call_kernel(function, Inside::make<item<D>>(Here<D>::global_id() + offset, extent, offset));
  }

  Function function;
  range<D> extent;
  id<D> offset;
};

template <int D, class Function>
struct NdRangeBody {
  __WEFT_THIN void operator()() const { call_kernel(function, this_nd_item<D>()); }

  Function function;
};

template <int D, class Function>
struct HierarchicalBody {
  __WEFT_THIN void operator()() const { call_kernel(function, Inside::make<group<D>>(size)); }

  Function function;
  range<D> size;
};

template <class Name, class Function>
void single_task(abi::Object* commands, const Function& function) {
  launch<Name, Function>(commands, shape_of<1>(KernelForm::single, 1, 1),
                         SingleBody<Function>{function});
}

template <class Name, int D, class Function>
void parallel_for(abi::Object* commands, const range<D>& extent, const Function& function) {
  launch<Name, Function>(commands, shape_of(KernelForm::range, extent),
                         RangeBody<D, Function>{function, extent});
}

template <int D>
abi::Shape shape_of(const nd_range<D>& extent) {
  return shape_of(KernelForm::nd_range, extent.get_global_range(), extent.get_local_range(),
                  extent.get_offset());
}

template <class Name, int D, class Function>
void parallel_for(abi::Object* commands, const nd_range<D>& extent, const Function& function) {
  launch<Name, Function>(commands, shape_of(extent), NdRangeBody<D, Function>{function});
}

/// With reductions before the function. reduction_forms.hpp defines it.
template <class Name, class Range, class First, class Second, class... Rest>
void parallel_for(abi::Object* commands, const Range& extent, const First& first,
                  const Second& second, const Rest&... rest);

template <class Name, int D, class Function>
void parallel_for_with_offset(abi::Object* commands, const range<D>& extent, const id<D>& offset,
                              const Function& function) {
  launch<Name, Function>(commands, shape_of(KernelForm::range, extent),
                         OffsetBody<D, Function>{function, extent, offset});
}

template <class Name, int D, class Function>
void parallel_for_work_group(abi::Object* commands, const range<D>& groups, const range<D>& size,
                             const Function& function) {
  launch<Name, Function>(commands, shape_of(KernelForm::hierarchical, groups, size),
                         HierarchicalBody<D, Function>{function, size});
}

template <class Name, int D, class Function>
void parallel_for_work_group(abi::Object* commands, const range<D>& groups,
                             const Function& function) {
  const range<D> size = range<D>() + 1;  // Programs count on global ids that stay below `groups`.
  launch<Name, Function>(commands, shape_of(KernelForm::hierarchical, groups),
                         HierarchicalBody<D, Function>{function, size});
}

}  // namespace sycl::detail
