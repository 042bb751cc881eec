#include "compiler/check/shared_memory.hpp"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/check/accesses.hpp"
#include "compiler/check/partial_accesses.hpp"
#include "compiler/check/phases.hpp"
#include "compiler/check/prepare.hpp"
#include "compiler/check/roots.hpp"
#include "compiler/check/variables.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/spmd/callees.hpp"
#include "compiler/spmd/checks.hpp"

namespace weft::check {

using namespace llvm;
using image::CheckKind;
using image::CheckSite;

namespace {

/// No vector load needs more, and the spare place has no more.
constexpr Align strictest_alignment = Align::Constant<128>();

/// Exchanges make locks, and programs leave out the fence that should come before an unlock.
bool releases(const Instruction& access) {
  if (const auto* update = dyn_cast<AtomicRMWInst>(&access)) {
    return update->getOperation() == AtomicRMWInst::Xchg ||
           isReleaseOrStronger(update->getOrdering());
  }
  return isa<AtomicCmpXchgInst>(access) ||
         (isa<StoreInst>(access) && (access.isAtomic() || was_volatile(access)));
}

/// A look at a value that the work-item then swaps or updates, as in `if (*p < x) atomicMax(p, x)`.
/// It does no harm if that is stale.
bool is_peek(const Instruction& access, const DominatorTree& dominators) {
  const auto* load = dyn_cast<LoadInst>(&access);
  if (!load || !load->getPointerOperand()->hasUseList()) return false;
  return any_of(load->getPointerOperand()->users(), [&](const User* user) {
    return isa<AtomicRMWInst, AtomicCmpXchgInst>(user) &&
           cast<Instruction>(user)->getFunction() == load->getFunction() &&
           dominators.dominates(load, cast<Instruction>(user));
  });
}

bool is_anchor(const Value* origin) {
  const auto* argument = dyn_cast<Argument>(origin);
  return argument ? ir::is_kernel(*argument->getParent())
                  : isa<GlobalVariable, GEPOperator>(origin);
}

std::uint8_t flags_of(const Access& access, bool is_quiet, const DominatorTree& dominators) {
  const Instruction& instruction = access.instruction();
  const auto* copy = dyn_cast<MemTransferInst>(&instruction);
  std::uint8_t flags = 0;
  const auto set = [&](CheckSite::Flag flag, bool holds) { flags |= holds ? flag : 0; };
  set(CheckSite::atomic,
      instruction.isAtomic() || was_volatile(instruction) || is_peek(instruction, dominators));
  set(CheckSite::quiet, is_quiet);
  set(CheckSite::releases, releases(instruction));
  set(CheckSite::anchored, all_of(origins_of(access.address->get()), is_anchor));
  if (access.kind == CheckKind::read) {
    const auto* load = dyn_cast<LoadInst>(&instruction);
    set(CheckSite::bulk, copy || (load && may_read_padding(*load)));
    set(CheckSite::whole_copy, copy && !is_within_own_variable(copy->getRawDest()));
  } else {
    set(CheckSite::copies, copy);
  }
  return flags;
}

/// The start of what a write leaves, which tells whether two writes agree.
Value* value_of(const Access& access, CheckSite& site, IRBuilderBase& builder) {
  Instruction& instruction = access.instruction();
  if (site.is(CheckSite::copies)) {
    Value* source = cast<MemTransferInst>(instruction).getRawSource();
    // Private memory is left alone, since an address that escapes would slow all its uses.
    if (!is_within_own_variable(source)) {
      return builder.CreatePtrToInt(source, builder.getInt64Ty());
    }
    site.flags &= ~CheckSite::copies;
  }
  Value* value = nullptr;
  if (auto* fill = dyn_cast<MemSetInst>(&instruction)) value = fill->getValue();
  if (auto* store = dyn_cast<StoreInst>(&instruction)) value = store->getValueOperand();
  if (value && value->getType()->isVectorTy()) value = builder.CreateExtractElement(value, 0UL);
  const std::uint64_t bits =
      value ? instruction.getDataLayout().getTypeSizeInBits(value->getType()) : 0;
  if (bits < 8 || bits > 64 || bits % 8 != 0 || value->getType()->isAggregateType()) {
    return builder.getInt32(0);
  }
  site.value_bytes = bits / 8;
  return builder.CreateZExt(builder.CreateBitOrPointerCast(value, builder.getIntNTy(bits)),
                            builder.getIntNTy(bits > 32 ? 64 : 32));
}

void guard_accesses(Function& function, Sites& sites) {
  const DominatorTree dominators(function);
  Roots roots;
  SmallVector<Access, 0> accesses = accesses_in(function);
  erase_if(accesses, [](const Access& each) {
    return is_within_own_variable(each.address->get()) ||
           each.instruction().hasMetadata(LLVMContext::MD_nosanitize);
  });
  const DenseSet<const Use*> quiet = find_quiet_accesses(function, accesses);
  DenseMap<std::pair<const Value*, unsigned>, unsigned> slots;
  for (const Access& access : accesses) {
    Value* address = access.address->get();
    const std::uint8_t flags = flags_of(access, quiet.contains(access.address), dominators);
    Value* root = roots.of(address);
    // The device may want to hear of every access of one sort, and of none of another.
    const unsigned sort = flags & (CheckSite::quiet | CheckSite::atomic);
    const auto [slot, is_new] = slots.try_emplace({root->stripPointerCasts(), sort});
    if (is_new) slot->second = sites.add_slot();

    CheckSite site{.slot = slot->second,
                   .alignment = static_cast<std::uint32_t>(
                       std::min(access.alignment, strictest_alignment).value()),
                   .kind = access.kind,
                   .flags = flags};
    std::string title;
    const auto* variable = dyn_cast_or_null<GlobalVariable>(only_origin(address));
    if (variable && !variable->isDeclaration() && !ir::is_local_variable(variable)) {
      title = title_of(*variable);
      site.variable = title.c_str();
      site.variable_bytes = function.getDataLayout().getTypeAllocSize(variable->getValueType());
    }
    IRBuilder<> builder(&access.instruction());
    Value* guarded = spmd::Guard{.address = address,
                                 .root = root,
                                 .bytes = builder.CreateZExt(access.bytes, builder.getInt64Ty()),
                                 .value = value_of(access, site, builder),
                                 .launch = emit_launch(builder),
                                 .item = emit_item(builder),
                                 .site = sites.add(access.instruction(), site),
                                 .slot = site.slot,
                                 .alignment = site.alignment,
                                 .writes = access.kind != CheckKind::read}
                         .emit(builder);
    access.address->set(guarded);
    if (isa<MemIntrinsic>(access.instruction())) {
      cancel_if(access, builder.CreateICmpNE(guarded, address), image::CheckState::spare_bytes);
    }
  }
}

}  // namespace

void check_shared_memory(Module& module, Sites& sites) {
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    narrow_to_components(function);
    guard_accesses(function, sites);
    spmd::expose_local_variables(function);
  }
}

}  // namespace weft::check
