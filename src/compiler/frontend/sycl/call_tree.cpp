#include "compiler/frontend/sycl/call_tree.hpp"

#include <llvm/IR/InstIterator.h>

namespace weft::frontend::sycl {

using namespace llvm;

CallTree call_tree_of(const Function& root, function_ref<bool(const Function&)> looks_into) {
  CallTree tree;
  tree[&root] = nullptr;
  for (std::size_t next = 0; next < tree.size(); ++next) {
    const Function& caller = *tree.getArrayRef()[next].first;
    if (next != 0 && looks_into && !looks_into(caller)) continue;
    for (const Instruction& instruction : instructions(caller)) {
      const auto* call = dyn_cast<CallBase>(&instruction);
      if (call && call->getCalledFunction()) tree.try_emplace(call->getCalledFunction(), call);
    }
  }
  return tree;
}

}  // namespace weft::frontend::sycl
