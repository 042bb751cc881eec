#include "compiler/cpu/launch_arguments.hpp"

#include <llvm/IR/Module.h>

#include <cstddef>

#include "compiler/spmd/parameters.hpp"
#include "image/cpu_abi.hpp"

namespace weft::cpu {

using namespace llvm;
namespace parameter = spmd::parameter;
using Query = ir::Intrinsic;
using image::CpuLaunch;

namespace {

Value* address_in(IRBuilderBase& builder, Value* memory, std::uint64_t offset) {
  return builder.CreateInBoundsPtrAdd(memory, builder.getInt64(offset));
}

void read_grid(IRBuilderBase& builder, const spmd::Kernel& kernel, Value* launch,
               MutableArrayRef<Value*> values) {
  Type* size = builder.getInt64Ty();
  Type* word = builder.getInt32Ty();
  const auto required = kernel.info.fixed_group_shape();
  for (const unsigned i : seq(3U)) {
    values[parameter::of(Query::global_offset, i)] =
        read(builder, launch, offsetof(CpuLaunch, global_offset) + (8 * i), size);
    values[parameter::of(Query::group_count, i)] =
        read(builder, launch, offsetof(CpuLaunch, group_count) + (8 * i), size);
    values[parameter::of(Query::local_size, i)] =
        required
            ? builder.getInt64((*required)[i])
            : builder.CreateZExt(
                  read(builder, launch, offsetof(CpuLaunch, group_shape) + (4 * i), word), size);
  }
  for (const Query query : {Query::global_offset, Query::group_count, Query::local_size}) {
    std::swap(values[parameter::of(query, 0)], values[parameter::of(query, kernel.axis)]);
  }
  values[parameter::dimensions] = read(builder, launch, offsetof(CpuLaunch, dimensions), word);
  values[parameter::launch] = launch;
  values[parameter::exchange] =
      read(builder, launch, offsetof(CpuLaunch, exchange), builder.getPtrTy());
}

}  // namespace

Function* declare_entry_point(const spmd::Kernel& kernel) {
  Function& item = *kernel.function;
  LLVMContext& context = item.getContext();
  Type* pointer = PointerType::getUnqual(context);
  Type* size = Type::getInt64Ty(context);
  auto* type = FunctionType::get(Type::getVoidTy(context),
                                 {pointer, pointer, pointer, pointer, size, size}, false);
  Function* entry = Function::Create(type, GlobalValue::ExternalLinkage,
                                     "weft_kernel_" + kernel.info.name, item.getParent());
  entry->addFnAttrs(AttrBuilder(context, item.getAttributes().getFnAttrs()));
  const std::array names{"launch", "arguments", "local", "frame", "first", "count"};
  for (auto [argument, name] : zip(entry->args(), names)) argument.setName(name);
  // A read of a struct argument can then leave the loops, even from under a condition.
  entry->addDereferenceableParamAttr(1, kernel.info.argument_bytes);
  BasicBlock::Create(context, "entry", entry);
  return entry;
}

Value* read(IRBuilderBase& builder, Value* record, std::size_t offset, Type* type) {
  return builder.CreateAlignedLoad(type, address_in(builder, record, offset), Align());
}

std::uint64_t slack(const spmd::Layout& layout) {
  return std::max<std::uint64_t>(layout.alignment().value(), image::memory_alignment) -
         image::memory_alignment;
}

Value* aligned(IRBuilderBase& builder, Value* memory, const spmd::Layout& layout) {
  if (slack(layout) == 0) return memory;
  Value* shortfall = builder.CreateNeg(builder.CreatePtrToInt(memory, builder.getInt64Ty()));
  return builder.CreatePtrAdd(memory, builder.CreateAnd(shortfall, layout.alignment().value() - 1));
}

SmallVector<Value*, 48> read_arguments(IRBuilderBase& builder, const spmd::Kernel& kernel,
                                       Value* launch, Value* block, Value* local) {
  SmallVector<Value*, 48> values;
  const auto next = [&] { return kernel.function->getArg(values.size()); };
  while (values.size() < parameter::first_argument) {
    values.push_back(Constant::getNullValue(next()->getType()));
  }
  read_grid(builder, kernel, launch, values);

  const auto push_local = [&](Value* address) {
    values.push_back(builder.CreateAddrSpaceCast(address, next()->getType()));
  };
  for (const image::Argument& argument : kernel.info.arguments) {
    if (argument.kind == image::ArgumentKind::local_pointer) {
      push_local(
          builder.CreatePtrAdd(local, read(builder, block, argument.offset, builder.getInt64Ty())));
    } else if (next()->hasAttribute(Attribute::ReadOnly)) {  // A struct, passed by its address.
      values.push_back(address_in(builder, block, argument.offset));
    } else {
      values.push_back(read(builder, block, argument.offset, next()->getType()));
    }
  }
  Value* variables = aligned(builder, local, kernel.local);
  for (const std::uint64_t offset : kernel.local_offsets) {
    push_local(address_in(builder, variables, offset));
  }
  return values;
}

Value* first_global_id(IRBuilderBase& builder, ArrayRef<Value*> arguments, unsigned dimension) {
  const auto passed = [&](Query query) { return arguments[parameter::of(query, dimension)]; };
  return builder.CreateAdd(builder.CreateMul(passed(Query::group_id), passed(Query::local_size)),
                           passed(Query::global_offset));
}

}  // namespace weft::cpu
