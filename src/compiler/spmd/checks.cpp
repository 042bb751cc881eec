#include "compiler/spmd/checks.hpp"

#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/ir/building.hpp"
#include "compiler/spmd/services.hpp"
#include "image/check_abi.hpp"

namespace weft::spmd {

using namespace llvm;
using image::CheckSlot;
using image::CheckState;

namespace {

constexpr StringLiteral guard_prefix = "weft.guard.";
constexpr StringLiteral note_name = "weft.note";

const CallInst* call_of(const Value& value, StringRef prefix) {
  const auto* call = dyn_cast<CallInst>(&value);
  const Function* callee = call ? call->getCalledFunction() : nullptr;
  return callee && callee->getName().starts_with(prefix) ? call : nullptr;
}

CallInst* emit_check(IRBuilderBase& builder, const Twine& name, Type* result,
                     ArrayRef<Value*> operands) {
  CallInst* call = ir::call_by_name(builder, name.str(), result, operands);
  call->setDoesNotThrow();
  call->addFnAttr(Attribute::WillReturn);
  // The device looks at the memory too, and must find there what earlier stores have left.
  call->setMemoryEffects(MemoryEffects::inaccessibleMemOnly() | MemoryEffects::readOnly());
  return call;
}

/// Moves the builder to a new block that runs, rarely, before `call`.
void enter_if(IRBuilderBase& builder, Value* condition, CallInst& call) {
  builder.SetInsertPoint(
      SplitBlockAndInsertIfThen(condition, call.getIterator(), /*Unreachable=*/false,
                                MDBuilder(call.getContext()).createUnlikelyBranchWeights()));
}

void lower(CallInst& call, const Guard& guard) {
  IRBuilder<> builder(&call);
  BasicBlock* admitted = call.getParent();
  Value* is_admitted = Slot(builder, guard).admits(builder, guard, {guard.address}, 1);
  enter_if(builder, builder.CreateNot(is_admitted), call);
  Value* allowed = ask_about(builder, guard, builder.getInt64(1), {guard.address}, {guard.value});
  Value* judged = builder.CreateSelect(builder.CreateIsNotNull(allowed), guard.address,
                                       spare_for(builder, guard));
  PHINode* address = IRBuilder<>(&call).CreatePHI(call.getType(), 2);
  address->addIncoming(guard.address, admitted);
  address->addIncoming(judged, builder.GetInsertBlock());
  call.replaceAllUsesWith(address);
}

void lower(CallInst& call, const Note& note) {
  IRBuilder<> builder(&call);
  enter_if(builder, builder.CreateFreeze(note.condition), call);
  tell_of(builder, note, builder.getInt64(1), {note.word});
}

}  // namespace

std::optional<Guard> Guard::of(const Value& call) {
  const CallInst* guard = call_of(call, guard_prefix);
  if (!guard) return std::nullopt;
  const auto at = [&](unsigned index) { return guard->getArgOperand(index); };
  const auto number = [&](unsigned index) -> unsigned {
    return cast<ConstantInt>(at(index))->getZExtValue();
  };
  return Guard{at(0), at(1), at(2),     at(3),     at(4),
               at(5), at(6), number(7), number(8), number(9) != 0};
}

CallInst* Guard::emit(IRBuilderBase& builder) const {
  return emit_check(builder,
                    guard_prefix + Twine(address->getType()->getPointerAddressSpace()) + "." +
                        Twine(value->getType()->getIntegerBitWidth()),
                    address->getType(),
                    {address, root, bytes, value, launch, item, site, builder.getInt32(slot),
                     builder.getInt32(alignment), builder.getInt1(writes)});
}

std::optional<Note> Note::of(const Value& call) {
  const CallInst* note = call_of(call, note_name);
  if (!note) return std::nullopt;
  const auto at = [&](unsigned index) { return note->getArgOperand(index); };
  return Note{at(0), at(1), at(2), at(3), at(4)};
}

CallInst* Note::emit(IRBuilderBase& builder) const {
  return emit_check(builder, note_name, builder.getVoidTy(), {condition, word, launch, item, site});
}

const Value* unguarded(const Value* address) {
  const std::optional<Guard> guard = Guard::of(*address);
  return guard ? guard->address : address;
}

Value* as_word(IRBuilderBase& builder, Value* value) {
  return value->getType()->isPointerTy() ? builder.CreatePtrToInt(value, builder.getInt64Ty())
                                         : builder.CreateZExt(value, builder.getInt64Ty());
}

Slot::Slot(IRBuilderBase& builder, const Guard& guard) {
  const auto field = [&](std::size_t offset) {
    const std::size_t place = sizeof(CheckState) + (guard.slot * sizeof(CheckSlot)) + offset;
    return builder.CreateLoad(builder.getInt64Ty(), in_check_state(builder, guard.launch, place));
  };
  start = field(offsetof(CheckSlot, start));
  bytes = field(offsetof(CheckSlot, bytes));
}

Value* Slot::admits(IRBuilderBase& builder, const Guard& guard, Series addresses,
                    unsigned lanes) const {
  constexpr std::int64_t longest_stride = std::int64_t{1} << 48;
  const std::int64_t stride = addresses.stride;
  if (stride % guard.alignment != 0 || stride > longest_stride || stride < -longest_stride) {
    return builder.getFalse();
  }
  const std::int64_t reach = stride * (lanes - 1);
  Value* first = builder.CreateFreeze(as_word(builder, addresses.first));
  Value* lowest = builder.CreateAdd(builder.CreateSub(first, start),
                                    builder.getInt64(std::min<std::int64_t>(reach, 0)));
  Value* length = builder.CreateAdd(guard.bytes, builder.getInt64(std::abs(reach)));
  return builder.CreateAnd({builder.CreateICmpULT(lowest, bytes),
                            builder.CreateICmpULE(length, builder.CreateSub(bytes, lowest)),
                            builder.CreateIsNull(builder.CreateAnd(lowest, guard.alignment - 1))});
}

Value* in_check_state(IRBuilderBase& builder, Value* launch, std::size_t offset) {
  Value* place = builder.getInt64(offsetof(image::CpuLaunch, checks));
  Value* state =
      builder.CreateLoad(builder.getPtrTy(), builder.CreateInBoundsPtrAdd(launch, place));
  return builder.CreateInBoundsPtrAdd(state, builder.getInt64(offset));
}

Value* spare_for(IRBuilderBase& builder, const Guard& guard) {
  return builder.CreateAddrSpaceCast(
      in_check_state(builder, guard.launch, offsetof(CheckState, spare)), guard.address->getType());
}

Value* ask_about(IRBuilderBase& builder, const Guard& guard, Value* lanes, Series addresses,
                 Series values) {
  const auto word = [&](Value* value) { return builder.CreateFreeze(as_word(builder, value)); };
  return call_service(builder, guard.launch, service::check_access, builder.getInt64Ty(),
                      {guard.launch, guard.site, lanes, guard.item, word(addresses.first),
                       builder.getInt64(addresses.stride), word(values.first),
                       builder.getInt64(values.stride), word(guard.root), guard.bytes});
}

void tell_of(IRBuilderBase& builder, const Note& note, Value* lanes, Series words) {
  call_service(builder, note.launch, service::check_note, builder.getVoidTy(),
               {note.launch, note.site, lanes, note.item, as_word(builder, words.first),
                builder.getInt64(words.stride)});
}

void lower_checks(Module& module) {
  for (Function& function : module) {
    // From the last, because splitting a block moves all that follows.
    SmallVector<CallInst*> checks;
    for (BasicBlock& block : function) {
      for (Instruction& instruction : reverse(block)) {
        if (is_check(instruction)) checks.push_back(cast<CallInst>(&instruction));
      }
    }
    for (CallInst* call : checks) {
      if (const std::optional<Guard> guard = Guard::of(*call)) lower(*call, *guard);
      if (const std::optional<Note> note = Note::of(*call)) lower(*call, *note);
      call->eraseFromParent();
    }
  }
}

}  // namespace weft::spmd
