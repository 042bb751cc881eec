#include "compiler/check/describe.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <set>

#include "compiler/check/roots.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/spmd/checks.hpp"
#include "compiler/spmd/parameters.hpp"
#include "compiler/spmd/services.hpp"

namespace weft::check {

using namespace llvm;
using image::CheckedVariable;

namespace {

/// Where `origin` is in the block of arguments, if it is a pointer from there.
std::optional<std::uint64_t> place_of(const Value* origin, const spmd::Kernel& kernel) {
  APInt within(64, 0);
  const auto* load = dyn_cast<LoadInst>(origin);
  if (load) {
    origin = load->getPointerOperand()->stripAndAccumulateConstantOffsets(
        load->getDataLayout(), within, /*AllowNonInbounds=*/true);
  }
  const auto* argument = dyn_cast<Argument>(origin);
  if (!argument || argument->hasAttribute(Attribute::ReadOnly) != (load != nullptr)) {
    return std::nullopt;
  }
  const image::Argument& described =
      kernel.info.arguments.at(argument->getArgNo() - spmd::parameter::first_argument);
  return described.offset + within.getZExtValue();
}

bool is_local(const Value* origin) {
  return origin->stripInBoundsOffsets()->getType()->getPointerAddressSpace() == ir::local_space;
}

/// Empty if it may write through other pointers too.
std::optional<std::set<std::uint64_t>> written_arguments(const spmd::Kernel& kernel) {
  std::set<std::uint64_t> places;
  for (const Instruction& instruction : instructions(*kernel.function)) {
    if (kernel.callees.needs_work_item(instruction)) return std::nullopt;
    const std::optional<spmd::Guard> guard = spmd::Guard::of(instruction);
    if (!guard || !guard->writes) continue;
    for (const Value* origin : origins_of(guard->root)) {
      if (is_local(origin) || isa<AllocaInst, Constant>(origin)) continue;
      const std::optional<std::uint64_t> place = place_of(origin, kernel);
      if (!place) return std::nullopt;
      places.insert(*place);
    }
  }
  return places;
}

CheckedVariable::Kind kind_of(const GlobalVariable& variable) {
  if (variable.isDeclaration()) return CheckedVariable::Kind::dynamic;
  return ir::belongs_to_library(variable) ? CheckedVariable::Kind::library
                                          : CheckedVariable::Kind::own;
}

}  // namespace

void describe_checks(spmd::Kernel& kernel, Sites& sites) {
  LLVMContext& context = kernel.function->getContext();
  const auto word = [&](auto value) {
    return ConstantInt::get(Type::getInt64Ty(context), static_cast<std::uint64_t>(value));
  };
  const auto array = [&](ArrayRef<Constant*> elements) {
    return sites.store(ConstantStruct::getAnon(context, elements));
  };

  SmallVector<Constant*> locals;
  for (const auto [variable, offset] : zip(kernel.local_variables, kernel.local_offsets)) {
    const std::uint64_t bytes =
        variable->getDataLayout().getTypeAllocSize(variable->getValueType());
    Constant* kind =
        ConstantInt::get(Type::getInt8Ty(context), static_cast<std::uint8_t>(kind_of(*variable)));
    locals.push_back(ConstantStruct::getAnon(
        {sites.text(title_of(*variable)), word(offset), word(bytes), kind}));
  }
  const auto places = written_arguments(kernel);
  SmallVector<Constant*> written;
  if (places) transform(*places, std::back_inserter(written), word);

  kernel.checks = sites.store(ConstantStruct::getAnon(
      {word(sites.slots()), word(kernel.local.alignment().value()), word(locals.size()),
       array(locals), word(places ? written.size() : image::CheckedKernel::writes_anywhere),
       array(written)}));
}

void start_checks(spmd::Kernel& kernel) {
  IRBuilder<> builder(kernel.function->getContext());
  builder.SetInsertPointPastAllocas(kernel.function);
  Value* launch = kernel.function->getArg(0);
  spmd::call_service(builder, launch, spmd::service::start_checks, builder.getVoidTy(),
                     {launch, kernel.checks});
}

}  // namespace weft::check
