#include "compiler/frontend/opencl_model.hpp"

#include "compiler/builtins/archive.hpp"
#include "compiler/ir/flags.hpp"
#include "compiler/ir/intrinsics.hpp"

namespace weft::frontend {
namespace {

/// builtins/opencl/work_item.cl has a second form of each.
bool asks_about_grid(llvm::StringRef name) {
  return llvm::is_contained(
      {"get_group_id", "get_num_groups", "get_global_size", "get_global_offset",
       "get_global_linear_id", "get_enqueued_local_size", "get_enqueued_num_sub_groups"},
      name);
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
    if (has_sub_groups && ir::is_kernel(function)) function.addFnAttr(ir::sub_groups_attribute);
  }
}

}  // namespace weft::frontend
