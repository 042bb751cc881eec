#include "compiler/debug/variables.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "base/demangle.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/spmd/callees.hpp"

namespace weft::debug {

using namespace llvm;

namespace {

struct Id {
  StringLiteral name;
  ir::Intrinsic query;
};

constexpr Id cuda_ids[] = {{"threadIdx", ir::Intrinsic::local_id},
                           {"blockIdx", ir::Intrinsic::group_id},
                           {"blockDim", ir::Intrinsic::local_size},
                           {"gridDim", ir::Intrinsic::group_count}};
constexpr Id opencl_ids[] = {{"global_id", ir::Intrinsic::global_id},
                             {"local_id", ir::Intrinsic::local_id},
                             {"group_id", ir::Intrinsic::group_id},
                             {"local_size", ir::Intrinsic::local_size},
                             {"num_groups", ir::Intrinsic::group_count}};

/// Code with no line counts as the prologue, which has run when a breakpoint's condition is tested.
struct Prologue : IRBuilder<> {
  explicit Prologue(Function& function) : IRBuilder(&function.front().front()) {
    SetCurrentDebugLocation({});
  }
};

const DILocation* start_of(DILocalScope& scope, DILocation* inlined_at = nullptr) {
  return DILocation::get(scope.getContext(), scope.getSubprogram()->getLine(), 0, &scope,
                         inlined_at);
}

DIGlobalVariable* description_of(const GlobalVariable& variable) {
  const auto* found = variable.getMetadata(LLVMContext::MD_dbg);
  return found ? cast<DIGlobalVariableExpression>(found)->getVariable() : nullptr;
}

/// Clang does not describe an `extern __shared__` array, and IR knows only the kind of its
/// elements.
DIType* pointer_to_elements(DIBuilder& types, const GlobalVariable& array) {
  const Type* element = array.getValueType();
  while (element->isArrayTy()) element = element->getArrayElementType();
  const unsigned bits = element->getScalarSizeInBits();
  DIType* described = nullptr;
  if (element->isFloatTy() || element->isDoubleTy()) {
    described = types.createBasicType(bits == 32 ? "float" : "double", bits, dwarf::DW_ATE_float);
  } else if (element->isIntegerTy()) {
    described = types.createBasicType(fmt::format("int{}_t", bits), bits, dwarf::DW_ATE_signed);
  }
  return types.createPointerType(described, 64);
}

void describe_local(GlobalVariable& variable, Function& user) {
  const DIGlobalVariable* original = description_of(variable);
  if (ir::belongs_to_library(variable) || (!original && !variable.isDeclaration())) return;
  Prologue builder(user);
  AllocaInst* slot = builder.CreateAlloca(variable.getType());
  builder.CreateStore(&variable, slot);

  DILocalScope* scope = original ? dyn_cast_or_null<DILocalScope>(original->getScope()) : nullptr;
  if (!scope || scope->getSubprogram() != user.getSubprogram()) scope = user.getSubprogram();
  DIBuilder describer(*user.getParent());
  const auto declare = [&](StringRef name, DIType* type, ArrayRef<std::uint64_t> path) {
    describer.insertDeclare(slot, describer.createAutoVariable(scope, name, nullptr, 0, type),
                            describer.createExpression(path), start_of(*scope),
                            builder.GetInsertPoint());
  };
  if (original) {
    declare(original->getName(), original->getType(), {dwarf::DW_OP_deref});
  } else {
    const std::string name = weft::demangle(variable.getName());
    declare(name.substr(name.rfind(':') + 1), pointer_to_elements(describer, variable), {});
  }
}

/// It is private to its unit, or a debugger would take the host's variable of that name for it.
DIGlobalVariableExpression* describe_global(GlobalVariable& variable,
                                            const DIGlobalVariable& original) {
  DIGlobalVariableExpression* plain =
      DIBuilder(*variable.getParent())
          .createGlobalVariableExpression(original.getScope(), original.getName(), "",
                                          original.getFile(), original.getLine(),
                                          original.getType(), /*IsLocalToUnit=*/true);
  variable.addDebugInfo(plain);
  return plain;
}

DIType* triple_of(DIBuilder& types, bool is_cuda) {
  const unsigned bits = is_cuda ? 32 : 64;
  DIType* side = types.createBasicType(is_cuda ? "unsigned int" : "unsigned long", bits,
                                       dwarf::DW_ATE_unsigned);
  SmallVector<Metadata*> members;
  for (const char* axis : {"x", "y", "z"}) {
    members.push_back(types.createMemberType(nullptr, axis, nullptr, 0, bits, 0,
                                             bits * members.size(), DINode::FlagZero, side));
  }
  return types.createStructType(nullptr, "", nullptr, 0, 3 * bits, 0, DINode::FlagZero, nullptr,
                                types.getOrCreateArray(members));
}

AllocaInst* store_id(IRBuilderBase& builder, ir::Intrinsic query, Type* side) {
  AllocaInst* id = builder.CreateAlloca(ArrayType::get(side, 3));
  for (const unsigned axis : seq(3U)) {
    Value* value = ir::call_intrinsic(builder, query, builder.getInt64Ty(), builder.getInt32(axis));
    builder.CreateStore(builder.CreateTrunc(value, side),
                        builder.CreateConstInBoundsGEP1_32(side, id, axis));
  }
  return id;
}

/// The function's own frame and those of what is inlined in it, each with the place of its call.
SetVector<std::pair<DISubprogram*, DILocation*>> frames_in(const Function& function) {
  SetVector<std::pair<DISubprogram*, DILocation*>> frames;
  for (const Instruction& instruction : instructions(function)) {
    const DILocation* line = instruction.getDebugLoc();
    while (line && frames.insert({line->getScope()->getSubprogram(), line->getInlinedAt()})) {
      line = line->getInlinedAt();
    }
  }
  return frames;
}

bool has_variable(const DISubprogram& function, StringRef name) {
  return any_of(function.getRetainedNodes(), [&](const DINode* node) {
    const auto* variable = dyn_cast<DILocalVariable>(node);
    return variable && variable->getScope() == &function && variable->getName() == name;
  });
}

}  // namespace

void describe_memory(Module& module) {
  for (Function& function : module) {
    if (function.isDeclaration() || !function.getSubprogram()) continue;
    spmd::expose_local_variables(function);
    for (GlobalVariable* each : spmd::local_variables(function)) describe_local(*each, function);
  }
  DenseMap<const DIGlobalVariable*, DIGlobalVariableExpression*> replacements;
  for (GlobalVariable& variable : module.globals()) {
    const DIGlobalVariable* original = description_of(variable);
    variable.eraseMetadata(LLVMContext::MD_dbg);
    if (original && !original->getName().empty() && !ir::is_local_variable(&variable)) {
      replacements[original] = describe_global(variable, *original);
    }
  }
  for (DICompileUnit* unit : module.debug_compile_units()) {
    SmallVector<Metadata*> kept;
    for (DIGlobalVariableExpression* each : unit->getGlobalVariables()) {
      if (each->getExpression()->isConstant()) {
        kept.push_back(each);
      } else if (Metadata* replacement = replacements.lookup(each->getVariable())) {
        kept.push_back(replacement);
      }
    }
    unit->replaceGlobalVariables(MDTuple::get(module.getContext(), kept));
  }
}

Declarations::Declarations(Module& module, bool is_cuda) {
  for (Function& function : module) {
    if (function.isDeclaration() || !function.getSubprogram()) continue;
    take_from(function);
    add_ids(function, is_cuda);
  }
}

void Declarations::take_from(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    for (DbgVariableRecord& record : filterDbgVars(instruction.getDbgRecordRange())) {
      if (!record.isDbgDeclare()) continue;
      all_.push_back({record.getAddress(), record.getVariable(), record.getExpression(),
                      record.getDebugLoc()});
    }
    instruction.dropDbgRecords();
  }
}

// A debugger does not look in the frame around an inlined one, so each declares the same slots.
void Declarations::add_ids(Function& function, bool is_cuda) {
  DIBuilder describer(*function.getParent());
  DIType* type = triple_of(describer, is_cuda);
  const auto frames = frames_in(function);
  Prologue builder(function);
  for (const auto& [name, query] : is_cuda ? ArrayRef<Id>(cuda_ids) : opencl_ids) {
    AllocaInst* id = store_id(builder, query, builder.getIntNTy(is_cuda ? 32 : 64));
    for (const auto& [frame, call] : frames) {
      if (has_variable(*frame, name)) continue;
      all_.push_back({id, describer.createAutoVariable(frame, name, nullptr, 0, type),
                      describer.createExpression(), start_of(*frame, call)});
    }
  }
}

void Declarations::keep_in_memory(Function& function, function_ref<void()> passes) const {
  SmallVector<WeakVH> escapes;
  for (const Declaration& each : all_) {
    auto* variable = dyn_cast_or_null<AllocaInst>(each.address);
    if (!variable || variable->getFunction() != &function) continue;
    IRBuilder<> builder(variable->getNextNode());
    escapes.emplace_back(builder.CreateStore(variable, ConstantPointerNull::get(builder.getPtrTy()),
                                             /*isVolatile=*/true));
  }
  passes();
  for (Value* escape : escapes) {
    if (escape) cast<Instruction>(escape)->eraseFromParent();
  }
}

void Declarations::restore() const {
  for (const auto& [address, variable, expression, line] : all_) {
    Instruction* next = nullptr;
    if (auto* argument = dyn_cast_or_null<Argument>(address)) {
      next = &argument->getParent()->front().front();
    } else if (auto* definition = dyn_cast_or_null<Instruction>(address)) {
      next = &**definition->getInsertionPointAfterDef();
    }
    if (next == nullptr) continue;
    next->getParent()->insertDbgRecordBefore(
        DbgVariableRecord::createDVRDeclare(address, variable, expression, line),
        next->getIterator());
  }
}

}  // namespace weft::debug
