#include "compiler/spmd/bind_work_item.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/building.hpp"
#include "compiler/spmd/parameters.hpp"
#include "compiler/spmd/services.hpp"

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
                                       {"launch", pointer},
                                       {"exchange", pointer},
                                       {"frame", pointer},
                                       {"pitch", size},
                                       {"lane", size},
                                       {"carried", pointer}});
  return parameters;
}

/// Only the attributes that choose instructions carry over.
void copy_target_attributes(const Function& from, Function& to) {
  for (const Attribute& attribute : from.getAttributes().getFnAttrs()) {
    if (attribute.isStringAttribute() && attribute.getKindAsString() != ir::kernel_attribute) {
      to.addFnAttr(attribute);
    }
  }
  to.addFnAttr(Attribute::NullPointerIsValid);
  to.setDoesNotThrow();
}

/// The attributes of `count` parameters, once the work-item's come before them.
AttributeList moved_back(AttributeList attributes, unsigned count, LLVMContext& context) {
  SmallVector<AttributeSet, 48> moved(parameter::first_argument);
  for (const unsigned index : seq(count)) {
    // Only a first parameter may be marked as the result, and the mark changes nothing here.
    moved.push_back(attributes.getParamAttrs(index).removeAttribute(context, Attribute::StructRet));
  }
  return AttributeList::get(context, {}, attributes.getRetAttrs(), moved);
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

Value* read_piece(IRBuilderBase& builder, Value* launch, const CallInst& call) {
  Value* piece =
      builder.CreateInBoundsPtrAdd(launch, builder.getInt64(offsetof(image::CpuLaunch, piece)));
  LoadInst* word = builder.CreateLoad(call.getType(),
                                      builder.CreateInBoundsPtrAdd(piece, call.getArgOperand(0)));
  ir::mark_invariant(*word);
  return word;
}

Value* answer(CallInst& call, Query query, const std::optional<image::GroupShape>& shape) {
  IRBuilder<> builder(&call);
  const Function& item = *call.getFunction();
  if (query == Query::dimensions) return item.getArg(parameter::dimensions);
  if (query == Query::launch) return item.getArg(parameter::launch);
  if (query == Query::piece) return read_piece(builder, item.getArg(parameter::launch), call);
  if (query > Query::dimensions) return serve(call, query);

  const auto along = [&](std::uint64_t dimension) -> Value* {
    const bool is_size = query == Query::local_size || query == Query::group_count;
    if (dimension >= 3) return builder.getInt64(is_size ? 1 : 0);
    if (shape) {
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

/// Passes a bound function what it takes besides its own arguments.
void pass_work_item(CallInst& call, const Callees& callees) {
  SmallVector<Value*, 48> arguments(make_pointer_range(call.getFunction()->args()));
  arguments.truncate(parameter::first_argument);
  append_range(arguments, call.args());
  append_range(arguments, callees.variables);
  CallInst* bound = IRBuilder<>(&call).CreateCall(ir::type_of_call(call.getType(), arguments),
                                                  call.getCalledOperand(), arguments);
  bound->setAttributes(moved_back(call.getAttributes(), call.arg_size(), call.getContext()));
  call.replaceAllUsesWith(bound);
  call.eraseFromParent();
}

void bind_calls(Function& function, const Callees& callees,
                const std::optional<image::GroupShape>& shape) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    instruction.dropDbgRecords();
    auto* call = dyn_cast<CallInst>(&instruction);
    if (!call) continue;
    if (const std::optional<Query> query = ir::intrinsic_called(*call)) {
      if (suspends(*query)) continue;
      call->replaceAllUsesWith(answer(*call, *query, shape));
      call->eraseFromParent();
    } else if (callees.needs_work_item(*call)) {
      pass_work_item(*call, callees);
    }
  }
}

/// Moves the body of `original` to a function that also takes the work-item and `variables`.
Function& with_work_item(Function& original, ArrayRef<GlobalVariable*> variables) {
  std::vector<Parameter> parameters = leading_parameters(original.getContext());
  for (const Argument& argument : original.args()) {
    parameters.push_back({argument.getName().str(), argument.getType()});
  }
  for (const GlobalVariable* variable : variables) {
    parameters.push_back({variable->getName().str(), variable->getType()});
  }
  const auto types = map_to_vector(parameters, [](const Parameter& each) { return each.type; });
  Function& item = *Function::Create(FunctionType::get(original.getReturnType(), types, false),
                                     GlobalValue::InternalLinkage, original.getName() + ".item",
                                     original.getParent());
  for (auto [argument, described] : zip(item.args(), parameters)) argument.setName(described.name);
  copy_target_attributes(original, item);
  item.splice(item.end(), &original);
  return item;
}

Argument& bound_to(const Argument& original, Function& item) {
  return *item.getArg(parameter::first_argument + original.getArgNo());
}

void bind_variables(Function& item, ArrayRef<GlobalVariable*> variables) {
  for (auto [variable, bound] :
       zip(variables, drop_begin(item.args(), item.arg_size() - variables.size()))) {
    variable->replaceUsesWithIf(&bound, [&](const Use& use) {
      const auto* user = dyn_cast<Instruction>(use.getUser());
      return user && user->getFunction() == &item;
    });
  }
}

/// The one without a size of its own goes last, so that the launch can extend it.
SmallVector<GlobalVariable*> variables_of(Function& kernel, const Callees& callees) {
  SetVector<GlobalVariable*> found = local_variables(kernel);
  if (callees.are_called_by(kernel)) found.insert_range(callees.variables);
  SmallVector<GlobalVariable*> variables(found.getArrayRef());
  auto* dynamic = find_if(variables, std::mem_fn(&GlobalVariable::isDeclaration));
  if (dynamic != variables.end()) std::swap(*dynamic, variables.back());
  return variables;
}

}  // namespace

void bind_callees(Callees& callees) {
  const auto originals = std::exchange(callees.functions, {});
  for (Function* original : originals) {
    Function& item = with_work_item(*original, callees.variables.getArrayRef());
    item.setAttributes(
        moved_back(original->getAttributes(), original->arg_size(), item.getContext())
            .addFnAttributes(item.getContext(),
                             AttrBuilder(item.getContext(), item.getAttributes().getFnAttrs())));
    for (Argument& argument : original->args())
      argument.replaceAllUsesWith(&bound_to(argument, item));
    original->replaceAllUsesWith(&item);
    item.takeName(original);
    original->eraseFromParent();
    callees.functions.insert(&item);
  }
  for (Function* item : callees.functions) {
    bind_calls(*item, callees, std::nullopt);
    bind_variables(*item, callees.variables.getArrayRef());
  }
}

void bind_work_item(Kernel& kernel) {
  Function& original = *kernel.function;
  const auto& variables = kernel.local_variables = variables_of(original, kernel.callees);
  Function& item = with_work_item(original, variables);
  IRBuilder<> builder(&item.getEntryBlock(), item.getEntryBlock().begin());
  for (Argument& argument : original.args()) {
    Argument& bound = bound_to(argument, item);
    argument.replaceAllUsesWith(argument.hasByValAttr() ? own_copy(builder, argument, bound)
                                                        : &bound);
  }
  kernel.has_warps = original.hasFnAttribute(ir::warps_attribute);
  original.eraseFromParent();
  kernel.function = &item;
  bind_calls(item, kernel.callees, kernel.info.fixed_group_shape());
  bind_variables(item, variables);

  const DataLayout& data_layout = item.getDataLayout();
  for (const GlobalVariable* variable : variables) {
    const std::uint64_t bytes = data_layout.getTypeAllocSize(variable->getValueType());
    kernel.local_offsets.push_back(
        kernel.local.reserve(bytes, std::max(data_layout.getPreferredAlign(variable), Align(4))));
    if (ir::belongs_to_library(*variable)) kernel.library_local_bytes += bytes;
  }
}

}  // namespace weft::spmd
