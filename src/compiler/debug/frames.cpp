#include "compiler/debug/frames.hpp"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/debug/waits.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/spmd/callees.hpp"
#include "compiler/spmd/inline_calls.hpp"

namespace weft::debug {

using namespace llvm;

namespace {

/// Clang moves the body of an OpenCL kernel to a function with this before its name.
constexpr StringLiteral body_prefix = "__clang_ocl_kern_imp_";

/// As they are mangled.
constexpr StringLiteral library_namespaces[] = {"4sycl",      "6__weft", "St",
                                                "9__gnu_cxx", "6nvcuda", "18cooperative_groups"};

/// Of a DIGlobalVariable, and of a DISubprogram. LLVM has no other way to change them.
constexpr unsigned scope_operand = 0;
constexpr unsigned name_operand = 2;

bool is_of_library(const Function& function) {
  StringRef name = function.getName();
  if (ir::is_kernel(function) || !name.consume_front("_Z")) return false;
  name = name.ltrim("ZNKVROL");  // Nesting and qualifiers.
  return any_of(library_namespaces, [&](StringRef space) { return name.starts_with(space); });
}

/// LLVM would leave the functions and variables out of a unit that has only line tables. And in
/// OpenCL, gdb 13 takes `a && b` for its opposite, so such a unit is said to be C.
void replace_units(Module& module) {
  NamedMDNode* units = module.getNamedMetadata("llvm.dbg.cu");
  if (units == nullptr) return;
  DebugInfoFinder found;
  found.processModule(module);
  const SmallVector<DICompileUnit*> originals(module.debug_compile_units());
  units->clearOperands();
  for (DICompileUnit* unit : originals) {
    const bool is_opencl = unit->getSourceLanguage().getName() == dwarf::DW_LANG_OpenCL;
    if (unit->getEmissionKind() == DICompileUnit::FullDebug && !is_opencl) {
      units->addOperand(unit);
      continue;
    }
    DICompileUnit* full = DIBuilder(module).createCompileUnit(
        is_opencl ? DISourceLanguageName(dwarf::DW_LANG_C99) : unit->getSourceLanguage(),
        unit->getFile(), unit->getProducer(), /*isOptimized=*/false, "", 0);
    full->replaceEnumTypes(unit->getEnumTypes());
    full->replaceGlobalVariables(unit->getGlobalVariables());
    for (DIGlobalVariableExpression* each : unit->getGlobalVariables()) {
      DIGlobalVariable& variable = *each->getVariable();
      if (variable.getScope() == unit) variable.replaceOperandWith(scope_operand, full);
    }
    for (DISubprogram* function : found.subprograms()) {
      if (function->getUnit() == unit) function->replaceUnit(full);
    }
  }
}

/// Clang's name for it is that of a template's instance. Reports and profiles give the symbol.
void name_sycl_kernel(const Function& kernel) {
  DISubprogram& description = *kernel.getSubprogram();
  description.replaceOperandWith(name_operand,
                                 MDString::get(kernel.getContext(), kernel.getName()));
  description.replaceLinkageName(nullptr);
}

const DILocation* first_line_of(const Function& function) {
  for (const Instruction& instruction : instructions(function)) {
    if (instruction.getDebugLoc()) return instruction.getDebugLoc();
  }
  return nullptr;
}

bool must_be_in_kernel(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  const std::optional<ir::Intrinsic> intrinsic = ir::intrinsic_called(instruction);
  return ir::suspends(instruction) || may_signal(instruction) ||
         any_of(instruction.operands(), ir::is_local_variable) || (call && call->isInlineAsm()) ||
         intrinsic == ir::Intrinsic::exit || intrinsic == ir::Intrinsic::pointer ||
         intrinsic == ir::Intrinsic::space_of;
}

/// Inline PTX may ask for a constant, and be given a parameter that only optimising shows to be
/// one.
bool awaits_constant(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  if (!call || !call->isInlineAsm()) return false;
  const StringRef constraints = cast<InlineAsm>(call->getCalledOperand())->getConstraintString();
  return count_if(split(constraints, ','), [](StringRef each) {
           return each == "n" || each == "i";
         }) > count_if(call->args(), IsaPred<Constant>);
}

}  // namespace

void hide_libraries(Module& module) {
  replace_units(module);
  for (Function& function : module) {
    if (function.getSubprogram() == nullptr) continue;
    if (function.getName().starts_with(body_prefix)) {
      function.getSubprogram()->replaceLinkageName(nullptr);
    } else if (is_of_library(function) ||
               module.getFunction((body_prefix + function.getName()).str())) {
      stripDebugInfo(function);
    } else if (function.hasFnAttribute(ir::sub_groups_attribute) &&
               function.getName().starts_with("sycl_")) {
      name_sycl_kernel(function);
    }
  }
}

void inline_calls(Module& module, spmd::Optimiser& optimiser) {
  for (Function& function : module) {
    if (function.isDeclaration() || ir::is_kernel(function)) continue;
    function.setLinkage(GlobalValue::InternalLinkage);
  }
  spmd::inline_bottom_up(module, [&](Function& function) {
    spmd::drop_restrict(function);
    if (!first_line_of(function) || any_of(instructions(function), awaits_constant)) {
      optimiser.run(function, "sroa,instsimplify,simplifycfg");
    }
    spmd::expose_local_variables(function);
    return any_of(instructions(function), must_be_in_kernel) ||
           function.getName().starts_with(body_prefix) ||
           (!function.getSubprogram() && spmd::inlining_pays(function));
  });
  optimiser.run(module, "globaldce");

  for (Function& function : module) {
    if (function.getSubprogram()) continue;
    if (ir::is_kernel(function)) {
      restore_description(function);
    } else {
      stripDebugInfo(function);  // What was inlined here has no frame to belong to.
    }
  }
}

void restore_description(Function& function) {
  if (const DILocation* line = first_line_of(function)) {
    function.setSubprogram(line->getInlinedAtScope()->getSubprogram());
  }
}

}  // namespace weft::debug
