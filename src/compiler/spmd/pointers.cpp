#include "compiler/spmd/pointers.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/SimplifyQuery.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/NoFolder.h>
#include <llvm/IR/ReplaceConstant.h>

#include <deque>
#include <map>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/walks.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

/// What an integer is, as far as addresses go. A sum ranks as the higher of its terms.
enum class Rank : std::uint8_t {
  number,
  perhaps_address,  ///< A parameter or the like, which is wide enough to be one.
  address,
  mixture,  ///< Made of addresses in a way that may have left their objects.
};

/// The operands that an address passes through unharmed.
iterator_range<const Use*> carriers_of(const Instruction& instruction) {
  const Use* first = instruction.op_begin();
  switch (instruction.getOpcode()) {
    case Instruction::Add:
    case Instruction::Or:
    case Instruction::PHI:
      return instruction.operands();
    case Instruction::Select:
      return {first + 1, instruction.op_end()};
    case Instruction::Trunc:
    case Instruction::ZExt:
    case Instruction::SExt:
    case Instruction::Sub:
      return {first, first + (instruction.getType()->getScalarSizeInBits() >= 32 ? 1 : 0)};
    default:
      return {first, first};
  }
}

class Ranks {
 public:
  explicit Ranks(Function& function) {
    SetVector<const Instruction*> pending;
    for (const Instruction& each : reverse(instructions(function))) pending.insert(&each);
    while (!pending.empty()) {
      const Instruction& next = *pending.pop_back_val();
      const Rank rank = next.getType()->isIntegerTy() ? infer(next) : Rank::number;
      if (rank <= of(&next)) continue;
      ranks_[&next] = rank;
      for (const User* user : next.users()) pending.insert(cast<Instruction>(user));
    }
  }

  [[nodiscard]] Rank of(const Value* value) const {
    const bool is_wide_argument = isa<Argument>(value) && value->getType()->isIntegerTy(64);
    return is_wide_argument ? Rank::perhaps_address : ranks_.lookup(value);
  }

 private:
  [[nodiscard]] Rank infer(const Instruction& instruction) const {
    if (isa<PtrToIntInst>(instruction)) return Rank::address;
    if (isa<CmpInst>(instruction)) return Rank::number;
    const bool is_wide = instruction.getType()->isIntegerTy(64);
    if (!isa<BinaryOperator, CastInst, PHINode, SelectInst, IntrinsicInst>(instruction)) {
      return is_wide ? Rank::perhaps_address : Rank::number;
    }
    const auto carriers = carriers_of(instruction);
    Rank rank = Rank::number;
    for (const Use& operand : instruction.operands()) {
      const bool carries = &operand >= carriers.begin() && &operand < carriers.end();
      const bool is_second =
          isa<BinaryOperator>(instruction) && std::min(rank, of(operand)) > Rank::number;
      if (is_second && std::max(rank, of(operand)) >= Rank::address) return Rank::mixture;
      if (of(operand) >= Rank::address && !carries) return Rank::mixture;
      if (carries) rank = std::max(rank, of(operand));
    }
    return rank == Rank::perhaps_address && !is_wide ? Rank::number : rank;
  }

  DenseMap<const Value*, Rank> ranks_;
};

/// Gives integers twins that are pointers to one address space.
class Twins {
 public:
  Twins(Function& function, const Ranks& ranks, unsigned space)
      : function_(function),
        ranks_(ranks),
        space_(space),
        type_(PointerType::get(function.getContext(), space == ir::local_space ? space : 0)) {}

  /// Chains of sums are as long as unrolled loops, so this does not recurse.
  Value* of(Value* address) {
    std::deque<Value*> pending{address};
    SmallVector<PHINode*> merges;
    while (!pending.empty()) {
      Value* next = pending.back();
      const SmallVector<Value*, 2> bases = bases_of(next);
      auto* merge = bases.empty() ? nullptr : dyn_cast<PHINode>(next);
      const auto* missing = find_if(bases, [&](Value* base) { return !twins_.contains(base); });
      if (!twins_.contains(next) && !merge && missing != bases.end()) {
        pending.push_back(*missing);
        continue;
      }
      pending.pop_back();
      if (twins_.contains(next)) continue;
      Value* twin = merge ? PHINode::Create(type_, bases.size(), "", merge->getIterator())
                          : make(next, bases);
      twins_[next] = twin;
      if (!merge) continue;
      merges.push_back(merge);
      pending.insert(pending.begin(), bases.begin(), bases.end());
    }
    for (PHINode* merge : merges) {
      for (const auto [value, block] : zip(merge->incoming_values(), merge->blocks())) {
        cast<PHINode>(twins_[merge])->addIncoming(twins_[value], block);
      }
    }
    return twins_[address];
  }

  /// Halves of addresses may wrap around, and a loop should not count both ways.
  void take_over(ICmpInst& comparison) {
    const auto is_address = [&](const Value* each) {
      return ranks_.of(each) == Rank::address || (!has_halves() && ranks_.of(each) != Rank::number);
    };
    if (!all_of(comparison.operand_values(), is_address) ||
        none_of(comparison.operand_values(), [&](Value* each) { return twins_.contains(each); })) {
      return;
    }
    if (!has_halves() && !comparison.getOperand(0)->getType()->isIntegerTy(64)) return;
    for (Use& operand : comparison.operands()) operand.set(of(operand));
    if (has_halves()) comparison.setPredicate(comparison.getUnsignedPredicate());
  }

  /// Compilers write a sum as an `or` where they know that a pointer is aligned.
  void finish() const {
    for (const auto& [twin, bits] : unions_) {
      const SimplifyQuery query(function_.getDataLayout());
      const KnownBits of_base = computeKnownBits(twin->getOperand(0), query);
      if (computeKnownBits(bits, query).countMaxActiveBits() <= of_base.countMinTrailingZeros()) {
        twin->setOperand(1, bits);
      }
    }
  }

 private:
  using Builder = IRBuilder<NoFolder>;

  [[nodiscard]] bool has_halves() const { return space_ > ir::global_space; }

  /// The integers whose twins this one's is made of. With none, it has to stand for itself.
  SmallVector<Value*, 2> bases_of(Value* address) const {
    const auto* instruction = dyn_cast<Instruction>(address);
    const Rank rank = ranks_.of(address);
    const Rank least = has_halves() ? Rank::address : Rank::perhaps_address;
    if (!instruction || rank < least ||
        (rank == Rank::mixture && has_halves() && !isa<PHINode, SelectInst>(address)) ||
        (isa<CastInst>(address) && !has_halves())) {
      return {};
    }
    SmallVector<Value*, 2> bases(carriers_of(*instruction));
    if (!isa<BinaryOperator>(address)) return bases;
    erase_if(bases, [&](const Value* term) { return ranks_.of(term) != rank; });
    const auto is_number = [&](const Value* term) { return ranks_.of(term) == Rank::number; };
    if (bases.size() != 1 || none_of(instruction->operand_values(), is_number)) bases.clear();
    return bases;
  }

  Value* make(Value* address, ArrayRef<Value*> bases) {
    auto* instruction = dyn_cast<Instruction>(address);
    BasicBlock& entry = function_.getEntryBlock();
    Builder builder(function_.getContext());
    builder.SetInsertPoint(instruction ? *instruction->getInsertionPointAfterDef()
                                       : entry.getFirstNonPHIOrDbgOrAlloca());
    if (isa<UndefValue>(address)) return UndefValue::get(type_);
    if (auto* root = dyn_cast<PtrToIntInst>(address)) {
      return builder.CreatePointerBitCastOrAddrSpaceCast(root->getPointerOperand(), type_);
    }
    if (bases.empty()) return builder.CreateAddrSpaceCast(whole_pointer(builder, address), type_);
    if (isa<CastInst>(address)) return twins_[bases[0]];
    if (auto* choice = dyn_cast<SelectInst>(address)) {
      return builder.CreateSelect(choice->getCondition(), twins_[bases[0]], twins_[bases[1]]);
    }
    Value* term = instruction->getOperand(instruction->getOperand(0) == bases[0] ? 1 : 0);
    Value* offset = term;
    if (instruction->getOpcode() == Instruction::Sub) offset = builder.CreateNeg(term);
    const bool is_union = instruction->getOpcode() == Instruction::Or;
    if (is_union) offset = builder.CreateSub(address, bases[0]);
    Value* twin = builder.CreatePtrAdd(twins_[bases[0]], as_offset(builder, offset));
    if (is_union) {
      builder.SetInsertPoint(cast<Instruction>(twin));
      unions_.emplace_back(cast<Instruction>(twin), as_offset(builder, term));
    }
    return twin;
  }

  Value* as_offset(Builder& builder, Value* term) const {
    if (has_halves()) term = builder.CreateTrunc(term, builder.getInt32Ty());
    return builder.CreateSExt(term, builder.getInt64Ty());
  }

  /// For an address of unknown origin. Half of one must lie near any other of its space.
  Value* whole_pointer(Builder& builder, Value* address) const {
    Value* whole = builder.CreateZExtOrTrunc(address, builder.getInt64Ty());
    if (Value* landmark = has_halves() ? find_landmark() : nullptr) {
      Value* start = builder.CreatePtrToInt(
          builder.CreateAddrSpaceCast(landmark, builder.getPtrTy()), builder.getInt64Ty());
      Value* nearby = builder.CreateAdd(start, as_offset(builder, builder.CreateSub(whole, start)));
      whole = space_ == ir::local_space
                  ? nearby
                  : builder.CreateSelect(builder.CreateIsNull(builder.CreateLShr(whole, 32)),
                                         nearby, whole);
    }
    return builder.CreateIntToPtr(whole, builder.getPtrTy());
  }

  [[nodiscard]] Value* find_landmark() const {
    Module& module = *function_.getParent();
    if (space_ == ir::private_space) {
      for (Instruction& each : function_.getEntryBlock()) {
        if (!isa<AllocaInst>(each)) break;
        if (any_of(each.users(), IsaPred<PtrToIntInst>)) return &each;
      }
      return nullptr;
    }
    if (space_ == ir::local_space) {
      // A variable without a size takes no room.
      Type* type = ArrayType::get(Type::getInt8Ty(module.getContext()), 0);
      return module.getOrInsertGlobal("weft_landmark", type, [&] {
        return new GlobalVariable(module, type, false, GlobalValue::ExternalLinkage, nullptr,
                                  "weft_landmark", nullptr, {}, ir::local_space);
      });
    }
    const auto found = find_if(module.globals(), [&](const GlobalVariable& each) {
      return each.getAddressSpace() == space_ && !each.use_empty();
    });
    return found == module.global_end() ? nullptr : &*found;
  }

  Function& function_;
  const Ranks& ranks_;
  unsigned space_;
  PointerType* type_;
  DenseMap<const Value*, Value*> twins_;
  SmallVector<std::pair<Instruction*, Value*>> unions_;
};

/// Folding has made constants of the sums that start with a variable.
void expose_addresses(Function& function) {
  SetVector<Constant*> sums;
  for (Instruction& instruction : instructions(function)) {
    for (Value* operand : instruction.operands()) {
      if (isa<ConstantExpr>(operand) && operand->getType()->isIntegerTy())
        sums.insert(cast<Constant>(operand));
    }
  }
  for (std::size_t next = 0; next < sums.size(); ++next) {
    for (Value* term : sums[next]->operands()) {
      if (isa<ConstantExpr>(term) && term->getType()->isIntegerTy())
        sums.insert(cast<Constant>(term));
    }
  }
  convertUsersOfConstantsToInstructions(sums.getArrayRef(), &function, /*RemoveDeadConstants=*/true,
                                        /*IncludeSelf=*/true);
}

SmallVector<CallInst*> calls_of(ir::Intrinsic intrinsic, Function& function) {
  SmallVector<CallInst*> calls;
  for (Instruction& each : instructions(function)) {
    if (ir::intrinsic_called(each) == intrinsic) calls.push_back(cast<CallInst>(&each));
  }
  return calls;
}

void replace_pointers(Function& function) {
  const Ranks ranks(function);
  SmallVector<ICmpInst*> comparisons;
  for (Instruction& each : instructions(function)) {
    if (isa<ICmpInst>(each)) comparisons.push_back(cast<ICmpInst>(&each));
  }
  std::map<unsigned, Twins> by_space;
  SmallVector<std::pair<CallInst*, WeakTrackingVH>> replacements;
  for (CallInst* call : calls_of(ir::Intrinsic::pointer, function)) {
    const unsigned space = cast<ConstantInt>(call->getArgOperand(1))->getZExtValue();
    Twins& twins = by_space.try_emplace(space, function, ranks, space).first->second;
    replacements.emplace_back(call, twins.of(call->getArgOperand(0)));
  }
  for (auto& [space, twins] : by_space) {
    for (ICmpInst* comparison : comparisons) twins.take_over(*comparison);
  }
  for (const auto& [call, twin] : replacements) {
    call->replaceAllUsesWith(IRBuilder<NoFolder>(call).CreateAddrSpaceCast(twin, call->getType()));
    call->eraseFromParent();
  }
  for (const auto& [space, twins] : by_space) twins.finish();
}

std::optional<unsigned> space_of_object(const Value* object) {
  const unsigned declared = object->getType()->getPointerAddressSpace();
  if (declared != ir::generic_space) return declared;
  if (isa<AllocaInst>(object)) return ir::private_space;
  if (isa<GlobalVariable>(object)) return ir::global_space;
  const auto* argument = dyn_cast<Argument>(object);
  if (!argument || !ir::is_kernel(*argument->getParent())) return std::nullopt;
  return argument->hasByValAttr() ? ir::private_space : ir::global_space;
}

/// A CPU keeps them among its other variables, so the device cannot tell.
void look_among_constants(CallInst& query) {
  const auto asks_for_another = [](const User* user) {
    const auto* space = isa<ICmpInst>(user) ? dyn_cast<ConstantInt>(user->getOperand(1)) : nullptr;
    return space && (space->equalsInt(ir::local_space) || space->equalsInt(ir::private_space));
  };
  if (all_of(query.users(), asks_for_another)) return;
  IRBuilder<> builder(&query);
  Value* space = builder.Insert(query.clone());
  for (GlobalVariable& variable : query.getModule()->globals()) {
    if (variable.getAddressSpace() != ir::constant_space || variable.use_empty()) continue;
    Value* offset =
        builder.CreatePtrDiff(builder.getInt8Ty(), query.getArgOperand(0),
                              builder.CreateAddrSpaceCast(&variable, builder.getPtrTy()));
    const std::uint64_t bytes = query.getDataLayout().getTypeAllocSize(variable.getValueType());
    space = builder.CreateSelect(builder.CreateICmpULT(offset, builder.getInt64(bytes)),
                                 builder.getInt32(ir::constant_space), space);
  }
  query.replaceAllUsesWith(space);
  query.eraseFromParent();
}

void answer(CallInst& query) {
  const auto objects = ir::objects_behind(query.getArgOperand(0));
  const auto spaces = map_range(objects, space_of_object);
  if (objects.empty() || !*spaces.begin() || !all_equal(spaces)) return look_among_constants(query);
  query.replaceAllUsesWith(ConstantInt::get(query.getType(), **spaces.begin()));
  query.eraseFromParent();
}

}  // namespace

SmallVector<Function*> functions_with_addresses(Module& module) {
  SetVector<Function*> callers;
  for (const ir::Intrinsic intrinsic : {ir::Intrinsic::pointer, ir::Intrinsic::space_of}) {
    if (Function* declaration = ir::find_intrinsic(module, intrinsic)) {
      for (User* call : declaration->users()) callers.insert(cast<CallInst>(call)->getFunction());
    }
  }
  return SmallVector<Function*>(callers.getArrayRef());
}

void recover_pointers(Function& function, Optimiser& optimiser) {
  optimiser.run(function, "sroa,early-cse,simplifycfg");
  expose_addresses(function);
  replace_pointers(function);
  optimiser.run(function, "early-cse,adce");
  for (CallInst* query : calls_of(ir::Intrinsic::space_of, function)) answer(*query);
}

}  // namespace weft::spmd
