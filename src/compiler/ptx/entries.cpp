#include "compiler/ptx/entries.hpp"

#include <fmt/format.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/frontend/cuda.hpp"
#include "compiler/ir/dynamic_variables.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/retype.hpp"
#include "compiler/ptx/functions.hpp"
#include "image/gpu_abi.hpp"
#include "image/gpu_options.hpp"

namespace weft::ptx {

using namespace llvm;

namespace {

constexpr std::uint64_t most_group_items = 1024;
constexpr std::uint32_t deepest_group = 64;
constexpr std::uint64_t most_registers = 255;

Type* type_in_entry(const Argument& parameter) {
  Type* type = parameter.getType();
  if (!type->isPointerTy() || parameter.hasByValAttr()) return type;
  if (type->getPointerAddressSpace() == ir::local_space)
    return Type::getInt64Ty(type->getContext());
  return PointerType::get(type->getContext(), ir::global_space);
}

void pass_on(Argument& given, Argument& used, GlobalVariable& dynamic) {
  Function& entry = *given.getParent();
  IRBuilder<> builder(&entry.getEntryBlock(), entry.getEntryBlock().begin());
  if (given.hasByValAttr() &&
      entry.getDataLayout().getTypeAllocSize(given.getParamByValType()) == 0) {
    given.addAttr(Attribute::getWithByValType(entry.getContext(), builder.getInt8Ty()));
  }
  if (given.getType() == used.getType()) return used.replaceAllUsesWith(&given);

  if (given.getType()->isIntegerTy()) {
    entry.setAttributes(
        entry.getAttributes().removeParamAttributes(entry.getContext(), given.getArgNo()));
    dynamic.setAlignment(std::max(*dynamic.getAlign(), Align(image::gpu_local_alignment)));
    return used.replaceAllUsesWith(builder.CreateInBoundsPtrAdd(&dynamic, &given));
  }
  // Nothing may change constant memory while a kernel runs.
  if (used.getType()->getPointerAddressSpace() == ir::constant_space) {
    given.addAttr(Attribute::NoAlias);
  }
  used.replaceAllUsesWith(builder.CreateAddrSpaceCast(&given, used.getType()));
}

/// A limit that no GPU can meet is left to fail the launch, and not the whole program.
void state_limits(Function& entry, const image::Kernel& kernel) {
  if (const auto shape = kernel.fixed_group_shape()) {
    const auto [x, y, z] = *shape;
    if (std::uint64_t{x} * y <= most_group_items / z && z <= deepest_group) {
      entry.addFnAttr("nvvm.reqntid", fmt::format("{}", fmt::join(*shape, ",")));
    }
  } else if (kernel.most_group_items) {
    const auto most = std::min<std::uint64_t>(*kernel.most_group_items, most_group_items);
    entry.addFnAttr("nvvm.maxntid", std::to_string(most));
    if (const Attribute least = entry.getFnAttribute(frontend::least_groups_attribute);
        least.isValid()) {
      entry.addFnAttr("nvvm.minctasm", least.getValueAsString());
    }
    return;  // As with nvcc, launch bounds overrule the program's limit on registers.
  }
  if (const auto most = entry.getFnAttributeAsParsedInteger(image::gpu_option::most_registers)) {
    entry.addFnAttr("nvvm.maxnreg", std::to_string(std::min(most, most_registers)));
  }
}

}  // namespace

void build_entries(Module& module, ArrayRef<image::Kernel> kernels,
                   ArrayRef<image::GpuKernel> symbols) {
  GlobalVariable& dynamic = ir::merge_dynamic_variables(module, "weft_dynamic");
  for (const auto& [kernel, built] : zip_equal(kernels, symbols)) {
    Function& old = *module.getFunction(built.symbol);
    Function& entry = ir::move_to_signature(
        old,
        FunctionType::get(old.getReturnType(), map_to_vector(old.args(), type_in_entry), false));
    for (auto [given, used] : zip(entry.args(), old.args())) pass_on(given, used, dynamic);
    old.eraseFromParent();
    entry.setCallingConv(CallingConv::PTX_Kernel);
    state_limits(entry, kernel);
  }
}

}  // namespace weft::ptx
