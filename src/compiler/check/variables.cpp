#include "compiler/check/variables.hpp"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/check/accesses.hpp"
#include "compiler/check/prepare.hpp"
#include "compiler/check/roots.hpp"
#include "compiler/ir/intrinsics.hpp"

namespace weft::check {

using namespace llvm;
using image::CheckKind;

namespace {

bool is_own(const Value* root) {
  if (const auto* argument = dyn_cast<Argument>(root)) return argument->hasByValAttr();
  const auto* global = dyn_cast<GlobalVariable>(root);
  if (!global) return isa<AllocaInst>(root);
  return !global->isDeclaration() && !ir::is_local_variable(global) &&
         (global->isConstant() || global->getAddressSpace() == ir::constant_space);
}

std::optional<std::uint64_t> size_of(const Value& variable, const DataLayout& data_layout) {
  if (const auto* argument = dyn_cast<Argument>(&variable)) {
    return data_layout.getTypeAllocSize(argument->getParamByValType());
  }
  if (const auto* global = dyn_cast<GlobalVariable>(&variable)) {
    return data_layout.getTypeAllocSize(global->getValueType());
  }
  return cast<AllocaInst>(variable).getAllocationSize(data_layout);
}

/// How far pointers are from the one variable that they lead into.
class Offsets {
 public:
  explicit Offsets(const DataLayout& data_layout) : data_layout_(data_layout) {}

  Value* of(Value* pointer) {
    if (Value* offset = known_.lookup(pointer)) return offset;
    IRBuilder<> builder(pointer->getContext());
    if (auto* instruction = dyn_cast<Instruction>(pointer)) builder.SetInsertPoint(instruction);
    Value* offset = builder.getInt64(0);
    if (auto* phi = dyn_cast<PHINode>(pointer)) {
      PHINode* merged = builder.CreatePHI(builder.getInt64Ty(), phi->getNumIncomingValues());
      known_[phi] = offset = merged;
      for (auto [value, block] : zip(phi->incoming_values(), phi->blocks())) {
        merged->addIncoming(of(value), block);
      }
    } else if (auto* select = dyn_cast<SelectInst>(pointer)) {
      Value* chosen = of(select->getTrueValue());
      offset = builder.CreateSelect(select->getCondition(), chosen, of(select->getFalseValue()));
    } else if (auto* step = dyn_cast<GEPOperator>(pointer)) {
      Value* before = of(step->getPointerOperand());
      offset = builder.CreateAdd(
          before, emitGEPOffset(&builder, data_layout_, step, /*NoAssumptions=*/true));
    } else if (auto* cast = dyn_cast<AddrSpaceCastOperator>(pointer)) {
      offset = of(cast->getPointerOperand());
    }
    return known_[pointer] = offset;
  }

 private:
  const DataLayout& data_layout_;
  DenseMap<Value*, Value*> known_;
};

/// A variable of zeros that is only for this access.
Value* spare_for(const Access& access, std::uint64_t bytes) {
  Instruction& instruction = access.instruction();
  IRBuilder<> builder(&instruction.getFunction()->front().front());
  AllocaInst* spare = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), bytes));
  spare->setAlignment(isa<LoadInst, StoreInst>(instruction) ? getLoadStoreAlignment(&instruction)
                                                            : access.alignment);
  builder.SetInsertPoint(&instruction);
  builder.CreateMemSet(spare, builder.getInt8(0), bytes, spare->getAlign());
  return builder.CreateAddrSpaceCast(spare, access.address->get()->getType());
}

void check(const Access& access, Value& variable, Offsets& offsets, Sites& sites) {
  Instruction& instruction = access.instruction();
  const std::optional<std::uint64_t> size = size_of(variable, instruction.getDataLayout());
  if (!size) return;
  IRBuilder<> builder(&instruction);
  Value* offset = offsets.of(access.address->get());
  Value* bytes = builder.CreateZExt(access.bytes, builder.getInt64Ty());
  Value* limit = builder.getInt64(*size);
  Value* strays = builder.CreateOr(
      {builder.CreateICmpUGT(offset, builder.CreateSub(limit, bytes)),
       builder.CreateICmpUGT(bytes, limit),
       builder.CreateIsNotNull(builder.CreateAnd(offset, access.alignment.value() - 1))});
  strays = builder.CreateAnd(strays, builder.CreateIsNotNull(bytes));
  if (strays == builder.getFalse()) return;

  const std::string title = title_of(variable);
  const auto* known = dyn_cast<ConstantInt>(bytes);
  sites.note(
      instruction,
      {.variable = title.c_str(),
       .variable_bytes = *size,
       .bytes = known ? known->getZExtValue() : 0,
       .alignment = static_cast<std::uint32_t>(access.alignment.value()),
       .kind = access.kind == CheckKind::read ? CheckKind::stray_read : CheckKind::stray_write},
      offset, strays);
  if (known && known->getZExtValue() > *size && !isa<MemIntrinsic>(instruction)) {
    access.address->set(spare_for(access, known->getZExtValue()));
    return;
  }
  Value* start = builder.CreateAddrSpaceCast(&variable, access.address->get()->getType());
  access.address->set(
      builder.CreatePtrAdd(start, builder.CreateSelect(strays, builder.getInt64(0), offset)));
  cancel_if(access, strays, *size);
}

}  // namespace

void check_variables(Module& module, Sites& sites, spmd::Optimiser& optimiser) {
  for (Function& function : module) {
    Offsets offsets(module.getDataLayout());
    for (const Access& access : accesses_in(function)) {
      Value* root = only_origin(access.address->get());
      if (root && is_own(root)) check(access, *root, offsets, sites);
    }
  }
  release_arrays(module);
  for (Function& function : module) {
    if (!function.isDeclaration()) optimiser.run(function, "instsimplify,sroa,early-cse,adce");
  }
}

bool is_within_own_variable(const Value* address) { return all_of(origins_of(address), is_own); }

}  // namespace weft::check
