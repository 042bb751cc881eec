#include "compiler/check/accesses.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/check/prepare.hpp"

namespace weft::check {

using namespace llvm;
using image::CheckKind;

namespace {

/// A type may ask for more alignment than any device's accesses to it need, and CUB does not give
/// its types all that they ask for. A piece of a copy stands for the whole.
Align needed_of(const Access& access) {
  constexpr std::uint64_t widest_access = 16;
  const std::uint64_t bytes =
      is_in_source(access.instruction()) ? cast<ConstantInt>(access.bytes)->getZExtValue() : 0;
  const std::uint64_t width = bytes == 0 ? widest_access : PowerOf2Ceil(bytes);
  return std::min(access.alignment, Align(std::min(width, widest_access)));
}

}  // namespace

SmallVector<Access, 0> accesses_in(Function& function) {
  SmallVector<Access, 0> accesses;
  for (Instruction& instruction : instructions(function)) {
    const auto add = [&](unsigned operand, Type* type, Align alignment, CheckKind kind) {
      const std::uint64_t bytes = function.getDataLayout().getTypeStoreSize(type);
      accesses.push_back({&instruction.getOperandUse(operand),
                          ConstantInt::get(Type::getInt64Ty(function.getContext()), bytes),
                          alignment, kind});
    };
    if (auto* load = dyn_cast<LoadInst>(&instruction)) {
      add(0, load->getType(), load->getAlign(), CheckKind::read);
    } else if (auto* store = dyn_cast<StoreInst>(&instruction)) {
      add(1, getLoadStoreType(store), store->getAlign(), CheckKind::write);
    } else if (auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
      const bool needs_old = update->getOperation() != AtomicRMWInst::Xchg || !update->use_empty();
      add(0, update->getType(), update->getAlign(),
          needs_old ? CheckKind::update : CheckKind::write);
    } else if (auto* swap = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
      add(0, swap->getNewValOperand()->getType(), swap->getAlign(), CheckKind::update);
    } else if (auto* bulk = dyn_cast<MemIntrinsic>(&instruction)) {
      if (auto* copy = dyn_cast<MemTransferInst>(bulk)) {
        accesses.push_back({&copy->getRawSourceUse(), copy->getLength(),
                            copy->getSourceAlign().valueOrOne(), CheckKind::read});
      }
      accesses.push_back({&bulk->getRawDestUse(), bulk->getLength(),
                          bulk->getDestAlign().valueOrOne(), CheckKind::write});
    }
  }
  for (Access& access : accesses) access.alignment = needed_of(access);
  return accesses;
}

void cancel_if(const Access& access, Value* condition, std::uint64_t harmless) {
  auto* bulk = dyn_cast<MemIntrinsic>(&access.instruction());
  const auto* known = dyn_cast<ConstantInt>(access.bytes);
  if (!bulk || (known && known->getZExtValue() <= harmless)) return;
  bulk->setLength(IRBuilder<>(bulk).CreateSelect(
      condition, Constant::getNullValue(bulk->getLength()->getType()), bulk->getLength()));
}

}  // namespace weft::check
