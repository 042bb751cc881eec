#pragma once

#include <llvm/IR/Function.h>

namespace weft::spmd {

/// Replaces `group_id * local_size + local_id` by the global id, in a work-item's function whose
/// grid has no offset. That id is known not to wrap, and a kernel that needs no other can have its
/// groups fused.
void find_global_ids(llvm::Function& item);

}  // namespace weft::spmd
