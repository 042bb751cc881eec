#include "compiler/check/roots.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Operator.h>

#include "compiler/ir/intrinsics.hpp"

namespace weft::check {

using namespace llvm;

namespace {

/// SYCL programs cannot name the memory that their accessors share, so a step from its start can
/// only lead to one of them.
bool starts_local_accessor(const GEPOperator& step) {
  const auto* instruction = dyn_cast<Instruction>(&step);
  const Value* base = step.getPointerOperand()->stripPointerCasts();
  return instruction && ir::is_local_variable(base) &&
         cast<GlobalVariable>(base)->isDeclaration() &&
         instruction->getFunction()->hasFnAttribute(ir::sub_groups_attribute);
}

/// Back to an origin, or to where several pointers merge.
Value* retrace(Value* pointer) {
  for (;;) {
    if (auto* step = dyn_cast<GEPOperator>(pointer); step && !starts_local_accessor(*step)) {
      pointer = step->getPointerOperand();
    } else if (auto* cast = dyn_cast<AddrSpaceCastOperator>(pointer)) {
      pointer = cast->getPointerOperand();
    } else {
      return pointer;
    }
  }
}

Value* as_generic(Value* origin) {
  IRBuilder<> builder(origin->getContext());
  if (auto* instruction = dyn_cast<Instruction>(origin)) {
    builder.SetInsertPoint(*instruction->getInsertionPointAfterDef());
  } else if (auto* argument = dyn_cast<Argument>(origin)) {
    builder.SetInsertPointPastAllocas(argument->getParent());
  }
  return builder.CreateAddrSpaceCast(origin, builder.getPtrTy());
}

}  // namespace

SmallVector<Value*, 2> origins_of(const Value* address) {
  SmallSetVector<Value*, 8> seen;
  seen.insert(retrace(const_cast<Value*>(address)));  // NOLINT(*-const-cast)
  SmallVector<Value*, 2> origins;
  for (std::size_t next = 0; next < seen.size(); ++next) {
    if (!isa<PHINode, SelectInst>(seen[next])) {
      origins.push_back(seen[next]);
      continue;
    }
    for (Value* operand : cast<User>(seen[next])->operands()) {
      if (operand->getType()->isPointerTy()) seen.insert(retrace(operand));
    }
  }
  return origins;
}

Value* only_origin(const Value* address) {
  const SmallVector<Value*, 2> origins = origins_of(address);
  return origins.size() == 1 ? origins.front() : nullptr;
}

Value* Roots::of(Value* address) {
  Value* source = retrace(address);
  // An instruction may run again, in a loop, while an address from its last result is in use.
  if (Value* origin = only_origin(source); origin && !isa<Instruction>(origin)) source = origin;
  if (Value* root = known_.lookup(source)) return root;

  Value* root = nullptr;
  if (auto* phi = dyn_cast<PHINode>(source)) {
    PHINode* merged = IRBuilder<>(phi).CreatePHI(PointerType::getUnqual(phi->getContext()), 2);
    known_[phi] = root = merged;
    for (auto [value, block] : zip(phi->incoming_values(), phi->blocks())) {
      merged->addIncoming(of(value), block);
    }
  } else if (auto* select = dyn_cast<SelectInst>(source)) {
    Value* chosen = of(select->getTrueValue());
    root = IRBuilder<>(select).CreateSelect(select->getCondition(), chosen,
                                            of(select->getFalseValue()));
  } else {
    root = as_generic(source);
  }
  return known_[source] = root;
}

}  // namespace weft::check
