// Kernels with reductions, in one launch. Each group leaves its sums in scratch memory, and the
// last to finish combines them. The order is always the same, and so is the result.
#pragma once

#include <sycl/library/collectives.hpp>
#include <sycl/parallelism/forms.hpp>
#include <sycl/parallelism/reducer.hpp>

namespace sycl::detail {

template <class T>
__WEFT_THIN T* address_in(T* variables) {
  return variables;
}

template <class T, int D>
__WEFT_THIN T* address_in(const accessor<T, D, access_mode::read_write>& variable) {
  return __builtin_addressof(variable[id<D>()]);
}

/// Of `Count` variables. `Target` is their address or an accessor.
template <class T, class Operation, bool HasIdentity, int Dimensions, size_t Count, class Target>
struct Reduction {
  using Sum = Partial<T, HasIdentity>;
  using Reducer = reducer<T, Operation, Dimensions, HasIdentity>;
  static constexpr size_t bytes = Count * sizeof(Sum);

  /// What one work-item holds.
  struct Sums {
    __WEFT_THIN explicit Sums(const Reduction& whole) : reduction(whole) {
      if constexpr (Count == 1) {
        values[0] = whole.combiner.empty;
      } else {
        for (Sum& value : values) value = whole.combiner.empty;
      }
    }

    __WEFT_THIN Reducer view() { return Inside::make<Reducer>(&values[0], reduction.combiner); }

    template <int D>
    __WEFT_THIN void publish(const group<D>& g) const {
      for_each_variable([&](size_t variable) {
        const Sum sum = reduce(g, values[variable], reduction.combiner, size_of(g));
        if (g.leader()) reduction.of_groups(g, variable)[g.get_group_linear_id()] = sum;
      });
    }

    const Reduction& reduction;
    union {  // A loop that constructed them would keep them out of registers.
      Sum values[Count];
    };
  };

  /// Takes its share of scratch memory from `next`.
  void place(std::uintptr_t& next, size_t groups) {
    next = (next + alignof(Sum) - 1) / alignof(Sum) * alignof(Sum);
    scratch = reinterpret_cast<Sum*>(next);
    next += groups * bytes;
  }

  /// All of the last group calls it on a GPU, and only its leader on a CPU.
  template <int D>
  __WEFT_THIN void conclude(const group<D>& g) const {
    for_each_variable([&](size_t variable) {
      const Sum* const sums = of_groups(g, variable);
      Sum total = combiner.empty;
      const size_t step = on_cpu() ? 1 : size_of(g);
      for (size_t at = on_cpu() ? 0 : rank_in(g); at < g.get_group_linear_range(); at += step) {
        total = combiner(total, sums[at]);
      }
      if (!on_cpu()) total = reduce(g, total, combiner, size_of(g));
      if (!g.leader()) return;
      T& result = address_in(target)[variable];
      result = (overwrites ? total : combiner(Sum(result), total)).value;
    });
  }

  template <int D>
  __WEFT_THIN Sum* of_groups(const group<D>& g, size_t variable) const {
    return scratch + variable * g.get_group_linear_range();
  }

  template <class Function>
  static __WEFT_THIN void for_each_variable(const Function& function) {
    if constexpr (Count == 1) {
      function(0);
    } else {
      for (size_t variable = 0; variable != Count; ++variable) function(variable);
    }
  }

  Target target;
  Combiner<T, Operation, HasIdentity> combiner;
  bool overwrites;
  Sum* scratch = nullptr;
};

template <class T>
inline constexpr bool is_reduction = false;
template <class T, class Operation, bool HasIdentity, int Dimensions, size_t Count, class Target>
inline constexpr bool
    is_reduction<Reduction<T, Operation, HasIdentity, Dimensions, Count, Target>> = true;

/// Whether this is the last group to finish, which also makes the count ready for another launch.
template <int D>
__WEFT_THIN bool finishes_last(const group<D>& g, size_t* finished) {
  bool is_last = false;
  if (g.leader()) {
    is_last = atomically::fetch_add(finished, size_t{1}, memory_order::acq_rel,
                                    memory_scope::device) == g.get_group_linear_range() - 1;
    if (is_last) *finished = 0;
  }
  return on_cpu() ? is_last : any_vote(g, is_last);
}

template <int D, class Work, class... Sums>
__WEFT_THIN void run_reductions(const Work& work, size_t* finished, Sums&&... sums) {
  work(sums.view()...);
  const group<D> g = this_group<D>();
  (sums.publish(g), ...);
  if (finishes_last(g, finished)) (sums.reduction.conclude(g), ...);
}

template <class Name, class Function, int D, class Work, class... Reductions>
void launch_reductions(abi::Object* commands, const abi::Shape& shape, size_t groups,
                       const Work& work, Reductions... reductions) {
  std::uintptr_t bytes = sizeof(size_t);
  (reductions.place(bytes, groups), ...);
  auto* const finished = static_cast<size_t*>(get<void*>(abi::weft_sycl_scratch, commands, bytes));
  auto next = reinterpret_cast<std::uintptr_t>(finished + 1);
  (reductions.place(next, groups), ...);
  launch<Name, Function>(commands, shape, [work, finished, reductions...] {
    run_reductions<D>(work, finished, typename Reductions::Sums(reductions)...);
  });
}

template <int D, class Function>
struct NdRangeWork {
  template <class... Reducers>
  __WEFT_THIN void operator()(Reducers&&... reducers) const {
    if (!is_empty) call_kernel(function, this_nd_item<D>(), reducers...);
  }

  Function function;
  bool is_empty;
};

/// A plain range is cut into blocks of a group's shape, and each group takes a run of them.
template <int D>
struct Tiling {
  Tiling(abi::Object* commands, const range<D>& extent, size_t bytes_per_item) {
    const bool is_cpu = ask<bool>(commands, "is_cpu");
    size_t room = is_cpu && bytes_per_item > 64 ? 32 : 256;
    for (int d = D - 1; d >= 0; --d) {
      const size_t most = D - d == 3 && room > 64 ? 64 : room;  // A GPU's limit on the third axis.
      for (block[d] = 1; block[d] < extent[d] && block[d] < most;) block[d] *= 2;
      room /= block[d];
    }
    blocks = (extent + block - 1) / block;

    // A few groups for each unit even out the load. On a CPU, a short run is not worth a thread.
    const size_t most_groups = size_t{8} * ask<unsigned>(commands, "max_compute_units");
    const size_t shortest = is_cpu ? 16 : 1;
    run = (blocks.size() + most_groups - 1) / most_groups;
    if (run < shortest) run = shortest;
    if (blocks.size() == 0) blocks = range<D>() + 1;  // It holds nothing, but sums must be written.
  }

  size_t groups() const { return (blocks.size() + run - 1) / run; }

  range<D> block;
  range<D> blocks;
  size_t run;
};

template <int D, class Function>
struct TiledWork {
  template <class... Reducers>
  __WEFT_THIN void operator()(Reducers&&... reducers) const {
    const size_t first = __weft_group_id(0) * tiling.run;
    const size_t rest = tiling.blocks.size() - first;
    id<D> block = id_at(first, tiling.blocks);
    for (size_t left = rest < tiling.run ? rest : tiling.run; left != 0; --left) {
      const id<D> origin = block * Here<D>::group_size();
      const id<D> offset = Here<D>::local_id();
      if (is_within(offset, id<D>(extent) - origin)) {
        call_with_item(function, origin + offset, extent, reducers...);
      }
      advance<D - 1>(block);
      // A CPU then sweeps memory in order, whatever the width of its vectors.
      if (on_cpu()) __weft_barrier();
    }
  }

  static __WEFT_THIN bool is_within(const id<D>& at, const id<D>& end) {
    if constexpr (D > 2) {
      if (at[D - 3] >= end[D - 3]) return false;
    }
    if constexpr (D > 1) {
      if (at[D - 2] >= end[D - 2]) return false;
    }
    return at[D - 1] < end[D - 1];
  }

  template <int Dimension>
  __WEFT_THIN void advance(id<D>& block) const {
    ++block[Dimension];
    if constexpr (Dimension > 0) {
      if (block[Dimension] != tiling.blocks[Dimension]) return;
      block[Dimension] = 0;
      advance<Dimension - 1>(block);
    }
  }

  Function function;
  range<D> extent;
  Tiling<D> tiling;
};

template <class Name, int D, class Function, class... Reductions>
void reduce_over(abi::Object* commands, const range<D>& extent, const Function& function,
                 const Reductions&... reductions) {
  const Tiling<D> tiling(commands, extent, (... + Reductions::bytes));
  range<D> global = tiling.block;
  global[D - 1] *= tiling.groups();
  launch_reductions<Name, Function, D>(
      commands, shape_of(KernelForm::tiled, global, tiling.block), tiling.groups(),
      TiledWork<D, Function>{function, extent, tiling}, reductions...);
}

template <class Name, int D, class Function, class... Reductions>
void reduce_over(abi::Object* commands, nd_range<D> extent, const Function& function,
                 const Reductions&... reductions) {
  // One group must still write the sums of an empty range.
  const bool is_empty = extent.get_global_range().size() == 0;
  range<D> size = extent.get_local_range();
  if (size.size() == 0) size = range<D>() + 1;
  if (is_empty) extent = {size, size};
  launch_reductions<Name, Function, D>(commands, shape_of(extent),
                                       (extent.get_global_range() / size).size(),
                                       NdRangeWork<D, Function>{function, is_empty}, reductions...);
}

/// Rotates the reductions and the function until the function comes first.
template <class Name, class Range, class First, class Second, class... Rest>
void parallel_for(abi::Object* commands, const Range& extent, const First& first,
                  const Second& second, const Rest&... rest) {
  static_assert(is_reduction<First> + is_reduction<Second> + (0 + ... + is_reduction<Rest>) ==
                    1 + sizeof...(Rest),
                "parallel_for takes a range, results of sycl::reduction, and one kernel");
  if constexpr (is_reduction<First> && !(is_reduction<Second> && ... && is_reduction<Rest>)) {
    detail::parallel_for<Name>(commands, extent, second, rest..., first);
  } else {
    reduce_over<Name>(commands, extent, first, second, rest...);
  }
}

}  // namespace sycl::detail
