#include "compiler/spmd/bind_work_item.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/spmd/parameters.hpp"

namespace weft::spmd {

using namespace llvm;
using Query = ir::Intrinsic;

namespace {

struct Parameter {
  std::string name;
  Type* type;
};

std::vector<Parameter> leading_parameters(LLVMContext& context) {
  Type* size = Type::getInt64Ty(context);
  Type* pointer = PointerType::getUnqual(context);
  std::vector<Parameter> parameters;
  for (const std::string query :
       {"global_id", "local_id", "group_id", "global_offset", "local_size", "group_count"}) {
    for (const char* axis : {".x", ".y", ".z"}) parameters.push_back({query + axis, size});
  }
  parameters.insert(parameters.end(), {{"dimensions", Type::getInt32Ty(context)},
                                       {"print", pointer},
                                       {"print_sink", pointer},
                                       {"frame", pointer},
                                       {"pitch", size},
                                       {"lane", size},
                                       {"carried", pointer}});
  return parameters;
}

SetVector<GlobalVariable*> local_variables(Function& function) {
  SetVector<GlobalVariable*> variables;
  for (Instruction& instruction : instructions(function)) {
    for (Value* operand : instruction.operands()) {
      if (ir::is_local_variable(operand)) variables.insert(cast<GlobalVariable>(operand));
    }
  }
  return variables;
}

/// Only the attributes that choose instructions carry over.
void copy_target_attributes(const Function& from, Function& to) {
  for (const Attribute& attribute : from.getAttributes().getFnAttrs()) {
    if (attribute.isStringAttribute() && attribute.getKindAsString() != ir::kernel_attribute) {
      to.addFnAttr(attribute);
    }
  }
  to.setDoesNotThrow();
}

/// The group shares one copy of a struct argument, and a work-item may change its own.
Value* own_copy(IRBuilderBase& builder, const Argument& original, Argument& shared) {
  Type* type = original.getParamByValType();
  const DataLayout& data_layout = shared.getParent()->getDataLayout();
  const Align alignment = original.getParamAlign().value_or(data_layout.getABITypeAlign(type));
  shared.addAttr(Attribute::ReadOnly);
  AllocaInst* copy = builder.CreateAlloca(type);
  copy->setAlignment(alignment);
  builder.CreateMemCpy(copy, alignment, &shared, Align(), data_layout.getTypeAllocSize(type));
  return copy;
}

Value* answer(CallInst& call, Query query, const Kernel& kernel) {
  IRBuilder<> builder(&call);
  const Function& item = *kernel.function;
  if (query == Query::dimensions) return item.getArg(parameter::dimensions);
  if (query == Query::print) {
    Type* pointer = builder.getPtrTy();
    auto* type = FunctionType::get(builder.getInt32Ty(),
                                   {pointer, pointer, pointer, builder.getInt32Ty()}, false);
    return builder.CreateCall(
        type, item.getArg(parameter::print),
        {item.getArg(parameter::print_sink),
         builder.CreateAddrSpaceCast(call.getArgOperand(0), pointer),
         builder.CreateAddrSpaceCast(call.getArgOperand(1), pointer), call.getArgOperand(2)});
  }

  const auto along = [&](std::uint64_t dimension) -> Value* {
    const bool is_size = query == Query::local_size || query == Query::group_count;
    if (dimension >= 3) return builder.getInt64(is_size ? 1 : 0);
    if (const auto& shape = kernel.info.required_group_shape) {
      if (query == Query::local_size) return builder.getInt64((*shape)[dimension]);
      if (query == Query::local_id && (*shape)[dimension] == 1) return builder.getInt64(0);
    }
    return item.getArg(parameter::of(query, dimension));
  };
  Value* dimension = call.getArgOperand(0);
  if (const auto* known = dyn_cast<ConstantInt>(dimension)) return along(known->getZExtValue());
  Value* result = along(3);
  for (unsigned i = 0; i < 3; ++i) {
    result = builder.CreateSelect(builder.CreateICmpEQ(dimension, builder.getInt32(i)), along(i),
                                  result);
  }
  return result;
}

void replace_intrinsics(Kernel& kernel) {
  for (Instruction& instruction : make_early_inc_range(instructions(*kernel.function))) {
    instruction.dropDbgRecords();
    const std::optional<Query> query = ir::intrinsic_called(instruction);
    if (!query) continue;
    kernel.observes_groups |=
        query == Query::barrier || query == Query::local_id || query == Query::group_id;
    if (query == Query::barrier) continue;
    instruction.replaceAllUsesWith(answer(cast<CallInst>(instruction), *query, kernel));
    instruction.eraseFromParent();
  }
}

}  // namespace

void bind_work_item(Kernel& kernel) {
  Function& original = *kernel.function;
  LLVMContext& context = original.getContext();
  const DataLayout& data_layout = original.getDataLayout();
  const SetVector<GlobalVariable*> variables = local_variables(original);

  std::vector<Parameter> parameters = leading_parameters(context);
  for (const Argument& argument : original.args()) {
    parameters.push_back({argument.getName().str(), argument.getType()});
  }
  for (const GlobalVariable* variable : variables) {
    parameters.push_back({variable->getName().str(), variable->getType()});
  }
  const auto types = map_to_vector(parameters, [](const Parameter& each) { return each.type; });
  Function& item = *Function::Create(FunctionType::get(Type::getVoidTy(context), types, false),
                                     GlobalValue::InternalLinkage, original.getName() + ".item",
                                     original.getParent());
  for (auto [argument, described] : zip(item.args(), parameters)) argument.setName(described.name);
  copy_target_attributes(original, item);
  item.splice(item.end(), &original);

  IRBuilder<> builder(&item.getEntryBlock(), item.getEntryBlock().begin());
  Argument* next = item.getArg(parameter::first_argument - 1) + 1;
  for (Argument& argument : original.args()) {
    Argument& bound = *next++;
    argument.replaceAllUsesWith(argument.hasByValAttr() ? own_copy(builder, argument, bound)
                                                        : &bound);
  }
  for (GlobalVariable* variable : variables) {
    kernel.local_offsets.push_back(
        kernel.local.reserve(data_layout.getTypeAllocSize(variable->getValueType()),
                             std::max(data_layout.getPreferredAlign(variable), Align(4))));
    variable->replaceUsesWithIf(next++, [&](const Use& use) {
      const auto* user = dyn_cast<Instruction>(use.getUser());
      return user && user->getFunction() == &item;
    });
  }
  original.eraseFromParent();

  kernel.function = &item;
  kernel.observes_groups =
      !variables.empty() || any_of(kernel.info.arguments, [](const image::Argument& argument) {
        return argument.kind == image::ArgumentKind::local_pointer;
      });
  replace_intrinsics(kernel);
  kernel.has_rows = !item.getArg(parameter::of(Query::local_id, 1))->use_empty() ||
                    !item.getArg(parameter::of(Query::global_id, 1))->use_empty();
}

Function* create_like(Function& model, const Twine& name, Type* result,
                      ArrayRef<Type*> extra_parameters) {
  SmallVector<Type*, 48> types(model.getFunctionType()->params());
  append_range(types, extra_parameters);
  Function* function = Function::Create(FunctionType::get(result, types, false),
                                        GlobalValue::InternalLinkage, name, model.getParent());
  function->setAttributes(model.getAttributes());
  for (auto [from, to] : zip(model.args(), function->args())) to.setName(from.getName());
  return function;
}

}  // namespace weft::spmd
