#include "compiler/spmd/fields.hpp"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopAccessAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>

#include <map>

#include "compiler/spmd/access.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

constexpr int most_fields = 8;
/// Instructions between a record's first access and its last. It keeps the search linear.
constexpr unsigned longest_reach = 120;

/// Loads or stores of one type in one block, by their distance in elements from the first.
struct Record {
  Instruction* first;
  Instruction* last = first;
  std::map<int, Instruction*> fields{{0, first}};

  [[nodiscard]] int lowest() const { return fields.begin()->first; }
  [[nodiscard]] int highest() const { return fields.rbegin()->first; }
  [[nodiscard]] int length() const { return highest() - lowest() + 1; }
};

class RecordFinder {
 public:
  RecordFinder(const Shapes& shapes, unsigned opcode, FunctionAnalysisManager& analyses)
      : function_(shapes.schedule().function()),
        shapes_(shapes),
        opcode_(opcode),
        analyses_(analyses) {}

  std::vector<Record> find() {
    std::vector<Record> records;
    for (BasicBlock& block : function_) {
      for (Instruction& instruction : block) {
        if (!is_free_field(instruction)) continue;
        Record record = grow_from(instruction);
        const int count = static_cast<int>(record.fields.size());
        // A gap may be read, since it lies within the same object, but not written.
        if (count < 2 || record.length() > (isa<LoadInst>(instruction) ? 2 * count : count))
          continue;
        taken_.insert_range(make_second_range(record.fields));
        records.push_back(std::move(record));
      }
    }
    return records;
  }

 private:
  [[nodiscard]] bool is_free_field(const Instruction& instruction) const {
    return instruction.getOpcode() == opcode_ && !taken_.contains(&instruction) &&
           !getLoadStoreType(&instruction)->isVectorTy() &&
           classify_access(instruction, shapes_).kind == Access::Kind::scattered;
  }

  /// Loads will all move up to the first, and stores down to the last.
  Record grow_from(Instruction& first) {
    Record record{&first};
    SmallVector<Instruction*> passed;
    Instruction* next = first.getNextNode();
    for (unsigned step = 0; next && step < longest_reach; ++step, next = next->getNextNode()) {
      if (const std::optional<int> place = place_in(record, *next);
          place && none_of(passed, [&](Instruction* write) { return clash(*write, *next); })) {
        record.fields[*place] = record.last = next;
        continue;
      }
      const auto is_in_way = [&](Instruction* store) { return clash(*next, *store); };
      if (!isGuaranteedToTransferExecutionToSuccessor(next) ||
          (isa<StoreInst>(first) && any_of(make_second_range(record.fields), is_in_way))) {
        break;
      }
      if (isa<LoadInst>(first) && next->mayWriteToMemory()) passed.push_back(next);
    }
    return record;
  }

  std::optional<int> place_in(const Record& record, Instruction& access) {
    Type* type = getLoadStoreType(record.first);
    if (!is_free_field(access) || getLoadStoreType(&access) != type) return std::nullopt;
    const std::optional<std::int64_t> place = getPointersDiff(
        type, getLoadStorePointerOperand(record.first), type, getLoadStorePointerOperand(&access),
        access.getDataLayout(), analyses_.getResult<ScalarEvolutionAnalysis>(function_),
        /*StrictCheck=*/true);
    const bool fits = place && *place > record.highest() - most_fields &&
                      *place < record.lowest() + most_fields &&
                      !record.fields.contains(static_cast<int>(*place));
    return fits ? std::optional(static_cast<int>(*place)) : std::nullopt;
  }

  bool clash(const Instruction& other, const Instruction& access) {
    return other.mayReadOrWriteMemory() &&
           isModOrRefSet(analyses_.getResult<AAManager>(function_).getModRefInfo(
               &other, MemoryLocation::get(&access)));
  }

  Function& function_;
  const Shapes& shapes_;
  unsigned opcode_;
  FunctionAnalysisManager& analyses_;
  SmallPtrSet<const Instruction*, 16> taken_;
};

void join(const Record& record) {
  const bool is_load = isa<LoadInst>(record.first);
  IRBuilder<> builder(is_load ? record.first : record.last);
  Type* element = getLoadStoreType(record.first);
  auto* type = FixedVectorType::get(element, record.length());
  const Align alignment = getLoadStoreAlignment(record.fields.begin()->second);
  Value* start = builder.CreateGEP(element, getLoadStorePointerOperand(record.first),
                                   ConstantInt::getSigned(builder.getInt64Ty(), record.lowest()));
  Value* whole = PoisonValue::get(type);
  if (is_load) whole = builder.CreateAlignedLoad(type, start, alignment);
  for (const auto& [place, access] : record.fields) {
    if (is_load) {
      access->replaceAllUsesWith(builder.CreateExtractElement(whole, place - record.lowest()));
    } else {
      whole = builder.CreateInsertElement(whole, access->getOperand(0), place - record.lowest());
    }
  }
  if (!is_load) builder.CreateAlignedStore(whole, start, alignment);
  for (Instruction* access : make_second_range(record.fields)) access->eraseFromParent();
}

}  // namespace

void join_fields(Kernel& kernel, Optimiser& optimiser) {
  for (const Region& region : kernel.regions) {
    // Each kind moves past the other, so the second must see where the first has gone.
    for (const unsigned opcode : {Instruction::Load, Instruction::Store}) {
      const Schedule schedule(*region.widenable);
      const Shapes shapes(schedule, Scope::vector);
      const std::vector<Record> records = RecordFinder(shapes, opcode, optimiser.analyses()).find();
      if (records.empty()) continue;
      for_each(records, join);
      optimiser.run(*region.widenable, "dce");
    }
  }
}

}  // namespace weft::spmd
