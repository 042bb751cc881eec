#pragma once

#include <llvm/IR/Function.h>

#include <set>
#include <string>
#include <vector>

#include "compiler/spmd/callees.hpp"
#include "compiler/spmd/frame.hpp"
#include "compiler/spmd/shapes.hpp"
#include "image/image.hpp"

namespace weft::spmd {

/// How the cost model wants a region to run. A width of 0 means that there is no such body.
struct Plan {
  unsigned full_lanes = 0;
  unsigned masked_lanes = 0;
  /// Fewer work-items than this are quicker one at a time than in a masked vector.
  unsigned fewest_masked_items = 1;
  /// For one work-item, in the units of cost.hpp: with one lane, and with this plan.
  double scalar_cost = 0;
  double cost = 0;

  [[nodiscard]] unsigned lanes() const { return std::max({1U, full_lanes, masked_lanes}); }
};

/// A part of a kernel that runs from its start or from a barrier up to the next barriers.
struct Region {
  /// Runs one work-item.
  llvm::Function* scalar = nullptr;
  /// The fields of Kernel::carried that it takes as its last parameters.
  std::vector<unsigned> inputs;
  /// Those that it may write.
  std::set<unsigned> outputs;
  /// The regions that a work-item can go on to.
  std::vector<unsigned> successors;
  bool may_return = false;
  /// The site at which work-items get their results before they enter, or 0.
  std::uint32_t meeting = 0;

  /// A copy of `scalar` in the form that widening needs. It lives from planning until then.
  llvm::Function* widenable = nullptr;
  Plan plan;
  /// Runs a whole vector, or does nothing and returns false when its lanes disagree at a guard.
  llvm::Function* full = nullptr;
  /// Runs as many lanes as its extra last parameter says.
  llvm::Function* masked = nullptr;
};

/// What a report blames.
struct Reason {
  const llvm::Instruction* place = nullptr;
  std::string_view text;
};

/// A kernel on its way through the pipeline.
struct Kernel {
  const image::Kernel& info;
  const Callees& callees;
  /// The kernel as it came, then the function of one work-item, and at last the entry point.
  llvm::Function* function = nullptr;

  bool has_warps = false;  ///< See ir::warps_attribute.
  /// Set if each work-item has to run on a fibre. The kernel then has no regions.
  std::optional<Reason> needs_fibres;

  llvm::SmallVector<llvm::GlobalVariable*> local_variables;
  std::vector<std::uint64_t> local_offsets;  ///< Of each of them.
  Layout local;
  std::uint64_t library_local_bytes = 0;
  Layout frame;  ///< Of one work-item.
  /// False if nothing but global ids tells the kernel where a group ends.
  bool observes_groups = true;
  bool strides_over_grid = false;  ///< It has cuts that only order its loops' accesses.
  bool has_rows = false;           ///< Its groups probably have more than one dimension.
  unsigned axis = 0;               ///< The dimension that its regions take for x.

  std::vector<Region> regions;
  /// A flag for each region, set while work-items wait to enter it, then the uniform values that
  /// cross barriers.
  llvm::StructType* carried = nullptr;
  /// All work-items are proven to reach the same barriers, so none needs its own resume point.
  bool stays_together = true;

  llvm::Constant* checks = nullptr;  ///< Its image::CheckedKernel, if it has checks.

  Assumptions assumptions;
  /// Neighbouring rows of a group probably share cache lines that a long row would evict.
  bool reuses_tiles = false;
  std::string report;

  [[nodiscard]] bool is_tiled() const { return observes_groups && has_rows; }
  [[nodiscard]] bool has_barriers() const { return regions.size() > 1; }

  [[nodiscard]] unsigned lanes() const {
    unsigned widest = 1;
    for (const Region& region : regions) widest = std::max(widest, region.plan.lanes());
    return widest;
  }
};

}  // namespace weft::spmd
