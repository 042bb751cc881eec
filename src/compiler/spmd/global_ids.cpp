#include "compiler/spmd/global_ids.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/spmd/parameters.hpp"

namespace weft::spmd {

using namespace llvm;
using namespace llvm::PatternMatch;
using Query = ir::Intrinsic;

namespace {

constexpr unsigned most_terms = 8;

/// Each of these fits an int, so no cast to 32 bits or more changes it.
bool is_query(const Value* value, Query query, unsigned dimension) {
  while (isa<TruncInst, ZExtInst, SExtInst>(value) &&
         value->getType()->getIntegerBitWidth() >= 32) {
    value = cast<CastInst>(value)->getOperand(0);
  }
  const auto* argument = dyn_cast<Argument>(value);
  return argument && argument->getArgNo() == parameter::of(query, dimension);
}

bool is_group_start(Value* value, unsigned dimension) {
  Value* left = nullptr;
  Value* right = nullptr;
  if (!match(value, m_Mul(m_Value(left), m_Value(right)))) return false;
  if (is_query(right, Query::group_id, dimension)) std::swap(left, right);
  return is_query(left, Query::group_id, dimension) &&
         is_query(right, Query::local_size, dimension);
}

SmallVector<Value*> terms_of(Instruction& sum) {
  SmallVector<Value*> terms{&sum};
  for (std::size_t i = 0; i < terms.size() && terms.size() < most_terms;) {
    Value* right = nullptr;
    if (Value* left = nullptr; match(terms[i], m_Add(m_Value(left), m_Value(right)))) {
      terms[i] = left;
      terms.push_back(right);
    } else {
      ++i;
    }
  }
  return terms;
}

void replace_in(Instruction& sum) {
  const SmallVector<Value*> terms = terms_of(sum);
  for (const unsigned dimension : seq(3U)) {
    const auto* start =
        find_if(terms, [&](Value* each) { return is_group_start(each, dimension); });
    const auto* local =
        find_if(terms, [&](Value* each) { return is_query(each, Query::local_id, dimension); });
    if (start == terms.end() || local == terms.end()) continue;
    IRBuilder<> builder(&sum);
    Value* result = builder.CreateZExtOrTrunc(
        sum.getFunction()->getArg(parameter::of(Query::global_id, dimension)), sum.getType());
    for (Value* const& term : terms) {
      if (&term != start && &term != local) result = builder.CreateAdd(result, term);
    }
    sum.replaceAllUsesWith(result);
    return;
  }
}

}  // namespace

void find_global_ids(Function& item) {
  for (Instruction& instruction : instructions(item)) {
    if (instruction.getOpcode() == Instruction::Add && instruction.getType()->isIntegerTy()) {
      replace_in(instruction);
    }
  }
}

}  // namespace weft::spmd
