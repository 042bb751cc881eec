#include "compiler/check/partial_accesses.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/check/prepare.hpp"

namespace weft::check {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

using Components = SmallVector<std::pair<unsigned, Value*>>;

StoreInst* written_back(Value& value, const LoadInst& load) {
  auto* store = value.hasOneUse() ? dyn_cast<StoreInst>(value.user_back()) : nullptr;
  return store && store->getPointerOperand() == load.getPointerOperand() ? store : nullptr;
}

/// Otherwise the store puts back old values, and has to stay whole.
bool has_no_write_between(const LoadInst& load, const StoreInst& store) {
  return load.getParent() == store.getParent() &&
         std::none_of(load.getIterator(), store.getIterator(),
                      [](const Instruction& each) { return each.mayWriteToMemory(); });
}

/// The components that `update` puts into the vector of `load`, by their places.
Components new_components(Instruction& update, const LoadInst& load) {
  std::uint64_t index = 0;
  Value* value = nullptr;
  ArrayRef<int> mask;
  if (match(&update, m_InsertElt(m_Specific(&load), m_Value(value), m_ConstantInt(index)))) {
    return {{index, value}};
  }
  const auto is_new = [&](int source) { return std::cmp_greater_equal(source, mask.size()); };
  const auto moves = [&](const auto& pair) {
    return !is_new(pair.value()) && std::cmp_not_equal(pair.value(), pair.index());
  };
  if (!match(&update, m_Shuffle(m_Specific(&load), m_Value(value), m_Mask(mask))) ||
      update.getType() != load.getType() || any_of(enumerate(mask), moves)) {
    return {};
  }
  Components components;
  for (const auto [place, source] : enumerate(mask)) {
    if (!is_new(source)) continue;
    components.emplace_back(place,
                            IRBuilder<>(&update).CreateExtractElement(value, source - mask.size()));
  }
  return components;
}

void narrow(LoadInst& load) {
  auto& user = *cast<Instruction>(load.user_back());
  Type* element = load.getType()->getScalarType();
  IRBuilder<> builder(&load);
  const auto place_of = [&](std::uint64_t index) {
    const std::uint64_t offset = index * load.getDataLayout().getTypeAllocSize(element);
    return std::pair(builder.CreateConstGEP1_64(element, load.getPointerOperand(), index),
                     commonAlignment(load.getAlign(), offset));
  };
  if (std::uint64_t index = 0; match(&user, m_ExtractElt(m_Value(), m_ConstantInt(index)))) {
    const auto [address, alignment] = place_of(index);
    LoadInst* narrowed = builder.CreateAlignedLoad(element, address, alignment);
    mark_as_in_source(*narrowed);
    user.replaceAllUsesWith(narrowed);
  } else {
    StoreInst* store = written_back(user, load);
    if (!store || !has_no_write_between(load, *store)) return;
    const Components components = new_components(user, load);
    if (components.empty()) return;
    builder.SetInsertPoint(store);
    for (const auto& [index, value] : components) {
      const auto [address, alignment] = place_of(index);
      builder.CreateAlignedStore(value, address, alignment);
    }
    store->eraseFromParent();
  }
  user.eraseFromParent();
  load.eraseFromParent();
}

bool sets_bit_field(const LoadInst& load, User& user) {
  if (!match(&user, m_And(m_Specific(&load), m_ConstantInt())) || !user.hasOneUse()) return false;
  User& next = *user.user_back();
  return written_back(match(&next, m_Or(m_Value(), m_Value())) ? next : user, load) != nullptr;
}

bool needs_first_component(const User& user) {
  if (const auto* shuffle = dyn_cast<ShuffleVectorInst>(&user)) {
    return is_contained(shuffle->getShuffleMask(), 0);
  }
  return isa<ExtractElementInst>(user) ? match(user.getOperand(1), m_Zero())
                                       : !isa<InsertElementInst>(user);
}

}  // namespace

void narrow_to_components(Function& function) {
  SmallVector<LoadInst*> loads;
  for (Instruction& instruction : instructions(function)) {
    auto* load = dyn_cast<LoadInst>(&instruction);
    if (load && load->getType()->isVectorTy() && load->hasOneUse() && !was_volatile(*load)) {
      loads.push_back(load);
    }
  }
  for (LoadInst* load : loads) narrow(*load);
}

bool may_read_padding(const LoadInst& load) {
  if (!is_in_source(load) && all_of(load.users(), IsaPred<StoreInst, PHINode, SelectInst>)) {
    return true;
  }
  // A scalar that the source puts into a vector, as in `v * a[i]`, is needed like any other.
  const bool has_parts = load.getType()->isVectorTy() || !is_in_source(load);
  return all_of(load.uses(), [&](const Use& use) {
    User& user = *use.getUser();
    return (has_parts && !needs_first_component(user)) || sets_bit_field(load, user);
  });
}

}  // namespace weft::check
