#include "compiler/frontend/opencl_model.hpp"

#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/builtins/archive.hpp"
#include "compiler/frontend/cuda.hpp"
#include "compiler/ir/flags.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "image/opencl_features.hpp"

namespace weft::frontend {
namespace {

/// builtins/opencl/work_item.cl has a second form of each.
bool asks_about_grid(llvm::StringRef name) {
  return llvm::is_contained(
      {"get_group_id", "get_num_groups", "get_global_size", "get_global_offset",
       "get_global_linear_id", "get_enqueued_local_size", "get_enqueued_num_sub_groups"},
      name);
}

/// The kernel's own code can then count on the shape that it requires.
void add_twin_for_partial_groups(llvm::Function& kernel) {
  constexpr llvm::StringLiteral has_twin = "weft-has-twin";
  const llvm::MDNode* shape = kernel.getMetadata("reqd_work_group_size");
  if (shape == nullptr || kernel.hasFnAttribute(has_twin)) return;
  std::uint64_t items = 1;
  for (const llvm::MDOperand& side : shape->operands()) {
    items *= llvm::mdconst::extract<llvm::ConstantInt>(side)->getZExtValue();
  }
  llvm::ValueToValueMapTy copies;
  llvm::Function* twin = CloneFunction(&kernel, copies);
  twin->setName(kernel.getName() + image::partial_twin_suffix);
  twin->setMetadata("reqd_work_group_size", nullptr);
  twin->addFnAttr(most_items_attribute, std::to_string(items));
  kernel.addFnAttr(has_twin);
}

}  // namespace

void allow_later_model(llvm::Module& unit, const Options& options) {
  unit.setModuleFlag(llvm::Module::Max, ir::generic_pointers_flag, 1U);
  // Linking takes the minimum, so all units must allow it.
  unit.setModuleFlag(llvm::Module::Min, ir::partial_groups_flag,
                     options.has_uniform_groups ? 0U : 1U);
}

void bind_opencl_model(llvm::Module& program) {
  const bool has_pieces = ir::has_flag(program, ir::partial_groups_flag);
  bool has_sub_groups = false;
  for (llvm::Function& function : program) {
    if (!function.isDeclaration()) continue;
    const std::string name = builtins::family_of(function.getName()).str();
    has_sub_groups |= llvm::StringRef(name).contains("sub_group");
    if (has_pieces && asks_about_grid(name)) function.setName("__weft_whole_" + name);
  }
  for (llvm::Function& function : program) {
    if (!ir::is_kernel(function)) continue;
    if (has_sub_groups) function.addFnAttr(ir::sub_groups_attribute);
    if (has_pieces) add_twin_for_partial_groups(function);
  }
}

}  // namespace weft::frontend
