#include "compiler/ir/retype.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace weft::ir {

using namespace llvm;

namespace {

class Mover final : ValueMapTypeRemapper, ValueMaterializer {
 public:
  Mover(PointerSpace pointer_space, VariableSpace variable_space)
      : pointer_space_(pointer_space), variable_space_(variable_space) {}

  void run(Module& module) {
    for (Function& function : make_early_inc_range(module)) change_signature(function);
    const SmallVector<GlobalVariable*> variables(make_pointer_range(module.globals()));
    const auto copies = map_to_vector(variables, [&](auto* each) { return move(*each); });
    for (const auto& [old, copy] : zip(variables, copies)) {
      if (old->hasInitializer()) copy->setInitializer(map(old->getInitializer()));
    }
    for (Function& function : module) change_body(function);

    values_.clear();
    for (GlobalVariable* old : variables) old->dropAllReferences();
    for (GlobalVariable* old : variables) {
      old->removeDeadConstantUsers();
      old->eraseFromParent();
    }
  }

 private:
  static inline const RemapFlags flags = RF_NoModuleLevelChanges | RF_IgnoreMissingLocals;

  Type* remapType(Type* type) override {
    if (Type* known = types_.lookup(type)) return known;
    Type* changed = changed_type(type);
    return types_[type] = changed;
  }

  Type* changed_type(Type* type) {
    if (type->isPointerTy()) {
      return PointerType::get(type->getContext(), pointer_space_(type->getPointerAddressSpace()));
    }
    const auto parts = map_to_vector(type->subtypes(), [&](Type* part) { return remapType(part); });
    if (equal(parts, type->subtypes())) return type;
    if (const auto* record = dyn_cast<StructType>(type)) {
      return StructType::get(type->getContext(), parts, record->isPacked());
    }
    if (const auto* function = dyn_cast<FunctionType>(type)) {
      return FunctionType::get(parts[0], ArrayRef(parts).drop_front(), function->isVarArg());
    }
    if (type->isArrayTy()) return ArrayType::get(parts[0], type->getArrayNumElements());
    return type->getWithNewType(parts[0]);
  }

  /// A cast between two spaces that have become one would be invalid.
  Value* materialize(Value* value) override {
    auto* change = dyn_cast<ConstantExpr>(value);
    if (change == nullptr || change->getOpcode() != Instruction::AddrSpaceCast) return nullptr;
    return ConstantExpr::getPointerCast(map(change->getOperand(0)), remapType(change->getType()));
  }

  Constant* map(const Constant* constant) { return MapValue(constant, values_, flags, this, this); }

  GlobalVariable* move(GlobalVariable& old) {
    old.removeDeadConstantUsers();
    auto* copy = new GlobalVariable(*old.getParent(), remapType(old.getValueType()),
                                    old.isConstant(), old.getLinkage(), nullptr, "", nullptr,
                                    GlobalValue::NotThreadLocal, variable_space_(old));
    copy->takeName(&old);
    copy->copyAttributesFrom(&old);
    values_[&old] = ConstantExpr::getPointerCast(copy, remapType(old.getType()));
    return copy;
  }

  void change_signature(Function& old) {
    for (Argument& parameter : old.args()) {
      for (const Attribute::AttrKind kind : {Attribute::ByVal, Attribute::StructRet}) {
        if (!parameter.hasAttribute(kind)) continue;
        Type* type = remapType(parameter.getAttribute(kind).getValueAsType());
        parameter.addAttr(Attribute::get(old.getContext(), kind, type));
      }
    }
    auto* type = cast<FunctionType>(remapType(old.getFunctionType()));
    if (type == old.getFunctionType()) return;

    Function& changed = move_to_signature(old, type);
    for (auto [before, after] : zip(old.args(), changed.args())) {
      before.mutateType(after.getType());
      before.replaceAllUsesWith(&after);
    }
    old.eraseFromParent();
    if (const auto renamed = Intrinsic::remangleIntrinsicFunction(&changed)) {
      changed.replaceAllUsesWith(*renamed);
      changed.eraseFromParent();
    }
  }

  void change_body(Function& function) {
    RemapFunction(function, values_, flags, this, this);
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      if (isa<AddrSpaceCastInst>(instruction) &&
          instruction.getType() == instruction.getOperand(0)->getType()) {
        instruction.replaceAllUsesWith(instruction.getOperand(0));
        instruction.eraseFromParent();
      }
    }
  }

  PointerSpace pointer_space_;
  VariableSpace variable_space_;
  DenseMap<Type*, Type*> types_;
  ValueToValueMapTy values_;
};

}  // namespace

Function& move_to_signature(Function& old, FunctionType* type) {
  Function* moved = Function::Create(type, old.getLinkage());
  old.getParent()->getFunctionList().insert(old.getIterator(), moved);
  moved->takeName(&old);
  moved->updateAfterNameChange();  // It may be an intrinsic.
  moved->copyAttributesFrom(&old);
  moved->copyMetadata(&old, 0);
  old.clearMetadata();
  moved->splice(moved->begin(), &old);
  old.replaceAllUsesWith(moved);
  return *moved;
}

void change_address_spaces(Module& module, PointerSpace pointer_space,
                           VariableSpace variable_space) {
  Mover(pointer_space, variable_space).run(module);
}

}  // namespace weft::ir
