#include "compiler/spmd/private_memory.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "base/error.hpp"
#include "compiler/ir/building.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

/// Transposing spreads an array over a whole block, which a narrow group would pay for in full.
constexpr std::uint64_t largest_transposed_bytes = 64 << 10;

constexpr std::uint64_t largest_variable_bytes = 1 << 30;

/// All that a function does with one private variable.
struct Uses {
  SetVector<Value*> pointers;  ///< The variable, and what is derived from it alone.
  SetVector<Instruction*> accesses;
  SetVector<MemIntrinsic*> bulk_accesses;
  bool escapes = false;

  explicit Uses(AllocaInst& variable) {
    pointers.insert(&variable);
    for (std::size_t visited = 0; visited < pointers.size();) {
      for (const Use& use : pointers[visited++]->uses())
        add(*cast<Instruction>(use.getUser()), use);
    }
    for (const Value* pointer : pointers) {
      if (!isa<PHINode, SelectInst>(pointer)) continue;
      escapes |= any_of(cast<User>(pointer)->operands(), [&](Value* operand) {
        return operand->getType()->isPointerTy() && !pointers.contains(operand);
      });
    }
  }

 private:
  void add(Instruction& user, const Use& use) {
    const bool is_store_to =
        isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex();
    if (isa<GetElementPtrInst, PHINode, SelectInst>(user)) {
      pointers.insert(&user);
    } else if (isa<LoadInst>(user) || is_store_to) {
      accesses.insert(&user);
    } else if (isa<MemSetInst, MemCpyInst>(user)) {
      bulk_accesses.insert(cast<MemIntrinsic>(&user));
    } else {
      escapes = true;
    }
  }
};

bool is_immutable(const Value* pointer) {
  const Value* object = pointer->stripInBoundsConstantOffsets();
  if (const auto* variable = dyn_cast<GlobalVariable>(object)) return variable->isConstant();
  const auto* argument = dyn_cast<Argument>(pointer);
  return argument && argument->hasAttribute(Attribute::ReadOnly);
}

/// A table with an initialiser, or a struct argument, that is never changed needs no copy.
bool read_original_instead(AllocaInst& variable, std::uint64_t bytes) {
  const Uses uses(variable);
  if (uses.escapes || any_of(uses.accesses, IsaPred<StoreInst>)) return false;
  const auto writes = filter_to_vector(uses.bulk_accesses, [&](const MemIntrinsic* bulk) {
    return uses.pointers.contains(bulk->getRawDest());
  });
  auto* copy = writes.size() == 1 ? dyn_cast<MemCpyInst>(writes.front()) : nullptr;
  if (!copy || copy->getRawDest() != &variable || copy->getLengthInBytes() != bytes) return false;
  Value* original = copy->getRawSource();
  if (isa<Instruction>(original) || !is_immutable(original)) return false;

  for (Instruction* access : uses.accesses) {
    auto* load = cast<LoadInst>(access);
    load->setAlignment(std::min(load->getAlign(), copy->getSourceAlign().valueOrOne()));
  }
  copy->eraseFromParent();
  variable.replaceAllUsesWith(
      IRBuilder<>(&variable).CreateAddrSpaceCast(original, variable.getType()));
  return true;
}

/// Copying a struct leaves such a variable for each run of fields that the copy has no use for.
bool drop_writes_if_unread(AllocaInst& variable) {
  const Uses uses(variable);
  const auto reads = [&](const MemIntrinsic* bulk) {
    return !uses.pointers.contains(bulk->getRawDest());
  };
  if (uses.escapes || any_of(uses.accesses, IsaPred<LoadInst>) ||
      any_of(uses.bulk_accesses, reads)) {
    return false;
  }
  for (Instruction* store : uses.accesses) store->eraseFromParent();
  for (Instruction* bulk : uses.bulk_accesses) bulk->eraseFromParent();
  variable.replaceAllUsesWith(PoisonValue::get(variable.getType()));
  return true;
}

/// The fields of a struct argument, such as a SYCL closure, can then be read once for a launch.
void mark_immutable_loads(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    auto* load = dyn_cast<LoadInst>(&instruction);
    if (load && is_immutable(getUnderlyingObject(load->getPointerOperand()))) {
      ir::mark_invariant(*load);
    }
  }
}

/// The size of the elements, if every access is to whole elements of one size.
std::optional<std::uint64_t> element_bytes(const Uses& uses) {
  if (uses.escapes || uses.accesses.empty()) return std::nullopt;
  const DataLayout& data_layout = uses.accesses.front()->getDataLayout();
  const auto bits_of = [&](const Instruction* access) -> std::uint64_t {
    Type* type = getLoadStoreType(access)->getScalarType();
    return type->isAggregateType() ? 0 : data_layout.getTypeSizeInBits(type).getFixedValue();
  };
  const std::uint64_t bits = bits_of(uses.accesses.front());
  if (bits < 8 || !isPowerOf2_64(bits)) return std::nullopt;
  const std::uint64_t bytes = bits / 8;

  const auto fits = [&](const Instruction* access) {
    return bits_of(access) == bits && getLoadStoreAlignment(access) >= bytes;
  };
  const auto bulk_fits = [&](const MemIntrinsic* bulk) {
    const auto* copy = dyn_cast<MemCpyInst>(bulk);
    const auto length = bulk->getLengthInBytes();
    return length && !length->isZero() && length->urem(bytes) == 0 &&
           bulk->getDestAlign().valueOrOne() >= bytes &&
           (!copy || copy->getSourceAlign().valueOrOne() >= bytes);
  };
  if (!all_of(uses.accesses, fits) || !all_of(uses.bulk_accesses, bulk_fits)) return std::nullopt;
  return bytes;
}

void expand_to_loop(MemIntrinsic& bulk, std::uint64_t bytes) {
  IRBuilder<> builder(&bulk);
  IntegerType* element = builder.getIntNTy(8 * bytes);
  const std::uint64_t count = cast<ConstantInt>(bulk.getLength())->getZExtValue() / bytes;
  const auto [body, index] =
      SplitBlockAndInsertSimpleForLoop(builder.getInt64(count), bulk.getIterator());
  builder.SetInsertPoint(body);
  Value* value = nullptr;
  if (const auto* copy = dyn_cast<MemCpyInst>(&bulk)) {
    Value* source = builder.CreateGEP(element, copy->getRawSource(), index);
    value = builder.CreateAlignedLoad(element, source, Align(bytes));
  } else {
    value = builder.CreateMul(builder.CreateZExt(cast<MemSetInst>(bulk).getValue(), element),
                              builder.getInt(APInt::getSplat(8 * bytes, APInt(8, 1))));
  }
  builder.CreateAlignedStore(value, builder.CreateGEP(element, bulk.getRawDest(), index),
                             Align(bytes));
  bulk.eraseFromParent();
}

/// Turns the pointers into one variable into offsets in a work-item's frame.
class Offsets {
 public:
  Offsets(AllocaInst& variable, std::uint64_t start) {
    known_[&variable] = ConstantInt::get(Type::getInt64Ty(variable.getContext()), start);
  }

  Value* of(Value* pointer) {
    if (Value* offset = known_.lookup(pointer)) return offset;
    IRBuilder<> builder(cast<Instruction>(pointer));
    Value* offset = nullptr;
    if (auto* phi = dyn_cast<PHINode>(pointer)) {
      PHINode* merged = builder.CreatePHI(builder.getInt64Ty(), phi->getNumIncomingValues());
      known_[phi] = offset = merged;
      for (auto [value, block] : zip(phi->incoming_values(), phi->blocks())) {
        merged->addIncoming(of(value), block);
      }
    } else if (auto* select = dyn_cast<SelectInst>(pointer)) {
      offset = builder.CreateSelect(select->getCondition(), of(select->getTrueValue()),
                                    of(select->getFalseValue()));
    } else {
      auto* address = cast<GetElementPtrInst>(pointer);
      Value* base = of(address->getPointerOperand());
      offset = builder.CreateAdd(base, emitGEPOffset(&builder, address->getDataLayout(), address));
    }
    return known_[pointer] = offset;
  }

 private:
  DenseMap<Value*, Value*> known_;
};

void transpose(AllocaInst& variable, std::uint64_t start) {
  const Uses uses(variable);
  Offsets offsets(variable, start);
  for (Instruction* access : uses.accesses) {
    Value* offset = offsets.of(getLoadStorePointerOperand(access));
    IRBuilder<> builder(access);
    if (auto* store = dyn_cast<StoreInst>(access)) {
      store_in_frame(builder, store->getValueOperand(), offset);
    } else {
      access->replaceAllUsesWith(load_from_frame(builder, access->getType(), offset));
    }
    access->eraseFromParent();
  }
  for (Value* pointer : uses.pointers) {
    pointer->replaceAllUsesWith(PoisonValue::get(pointer->getType()));
    if (pointer != &variable) cast<Instruction>(pointer)->eraseFromParent();
  }
}

void place(AllocaInst& variable, std::uint64_t size, Layout& frame) {
  const Align alignment = std::max(variable.getAlign(), Align(4));
  const std::uint64_t bytes = alignTo(size, alignment);
  const std::uint64_t start = frame.reserve(bytes, alignment);
  const Uses uses(variable);
  if (const auto element = element_bytes(uses); element && bytes <= largest_transposed_bytes) {
    for (MemIntrinsic* bulk : uses.bulk_accesses) expand_to_loop(*bulk, *element);
    transpose(variable, start);
    return;
  }
  IRBuilder<> builder(&variable);
  variable.replaceAllUsesWith(frame_address(builder, builder.getInt64(start), bytes));
}

}  // namespace

void place_private_memory(Kernel& kernel) {
  SmallVector<std::pair<AllocaInst*, std::uint64_t>> variables;
  for (Instruction& instruction : make_early_inc_range(instructions(*kernel.function))) {
    if (instruction.isLifetimeStartOrEnd()) {
      instruction.eraseFromParent();
    } else if (auto* variable = dyn_cast<AllocaInst>(&instruction)) {
      const std::optional<TypeSize> bytes = variable->getAllocationSize(variable->getDataLayout());
      if (*bytes > largest_variable_bytes) {
        fail(Cause::out_of_resources,
             "'{}' has a private variable of {} bytes, and the limit is 1 GiB", kernel.info.name,
             bytes->getFixedValue());
      }
      variables.emplace_back(variable, *bytes);
    }
  }

  // A copy of a copy becomes a copy of the original only after the first has gone.
  const auto erase_if_needless = [](const auto& each) {
    if (!drop_writes_if_unread(*each.first) && !read_original_instead(*each.first, each.second))
      return false;
    each.first->eraseFromParent();
    return true;
  };
  for (std::size_t before = 0; before != variables.size();) {
    before = variables.size();
    erase_if(variables, erase_if_needless);
  }
  mark_immutable_loads(*kernel.function);

  for (const auto& [variable, bytes] : variables) {
    place(*variable, bytes, kernel.frame);
    variable->eraseFromParent();
  }
}

}  // namespace weft::spmd
