#include "compiler/cpu/fibre_entry_point.hpp"

#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/cpu/launch_arguments.hpp"
#include "compiler/cpu/local_atomics.hpp"
#include "compiler/spmd/collectives.hpp"
#include "compiler/spmd/parameters.hpp"
#include "compiler/spmd/services.hpp"

namespace weft::cpu {

using namespace llvm;
namespace parameter = spmd::parameter;
using Query = ir::Intrinsic;
using image::CpuExchange;

namespace {

Function* build_fibre(const spmd::Kernel& kernel) {
  Function& item = *kernel.function;
  IRBuilder<> builder(item.getContext());
  Function* fibre =
      Function::Create(FunctionType::get(builder.getVoidTy(), {builder.getPtrTy()}, false),
                       GlobalValue::InternalLinkage, kernel.info.name + ".fibre", item.getParent());
  fibre->addFnAttrs(AttrBuilder(item.getContext(), item.getAttributes().getFnAttrs()));
  builder.SetInsertPoint(BasicBlock::Create(item.getContext(), "entry", fibre));

  const auto field = [&](std::size_t offset, Type* type) {
    return read(builder, fibre->getArg(0), offset, type);
  };
  Value* launch = field(offsetof(CpuExchange, launch), builder.getPtrTy());
  Value* block = field(offsetof(CpuExchange, arguments), builder.getPtrTy());
  Value* local = field(offsetof(CpuExchange, local), builder.getPtrTy());
  auto arguments = read_arguments(builder, kernel, launch, block, local);
  for (const unsigned i : seq(3U)) {
    Value* local_id = field(offsetof(CpuExchange, local_id) + (8 * i), builder.getInt64Ty());
    arguments[parameter::of(Query::local_id, i)] = local_id;
    arguments[parameter::of(Query::group_id, i)] =
        field(offsetof(CpuExchange, group_id) + (8 * i), builder.getInt64Ty());
    arguments[parameter::of(Query::global_id, i)] =
        builder.CreateAdd(first_global_id(builder, arguments, i), local_id);
  }
  CallInst* call = builder.CreateCall(&item, arguments);
  spmd::finish_fibre(builder, arguments);
  InlineFunctionInfo info;
  InlineFunction(*call, info);
  return fibre;
}

}  // namespace

void build_fibre_entry_point(spmd::Kernel& kernel) {
  lower_local_atomics(*kernel.function);
  Function* fibre = build_fibre(kernel);
  Function* entry = declare_entry_point(kernel);
  IRBuilder<> builder(&entry->getEntryBlock());
  const auto [launch, arguments, local, first, count] = std::array{
      entry->getArg(0), entry->getArg(1), entry->getArg(2), entry->getArg(4), entry->getArg(5)};
  spmd::call_service(builder, launch, spmd::service::run_fibres, builder.getVoidTy(),
                     {launch, fibre, arguments, local, first, count});
  builder.CreateRetVoid();
  std::exchange(kernel.function, entry)->eraseFromParent();
}

}  // namespace weft::cpu
