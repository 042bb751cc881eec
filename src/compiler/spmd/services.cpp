#include "compiler/spmd/services.hpp"

#include "base/error.hpp"
#include "compiler/ir/building.hpp"
#include "compiler/spmd/parameters.hpp"

namespace weft::spmd {

using namespace llvm;
using image::CpuServices;

namespace {

constexpr StringLiteral service_attribute = "weft-service";

Service service_for(ir::Intrinsic intrinsic) {
  switch (intrinsic) {
    case ir::Intrinsic::print:
      return {offsetof(CpuServices, print), "printf"};
    case ir::Intrinsic::allocate:
      return {offsetof(CpuServices, allocate), "malloc"};
    case ir::Intrinsic::release:
      return {offsetof(CpuServices, release), "free"};
    case ir::Intrinsic::clock:
      return service::clock;
    case ir::Intrinsic::pause:
      return {offsetof(CpuServices, pause), "sleep"};
    case ir::Intrinsic::assert_failed:
      return {offsetof(CpuServices, assert_failed), "assert"};
    case ir::Intrinsic::trap:
      return service::trap;
    case ir::Intrinsic::is_cooperative:
      return {offsetof(CpuServices, is_cooperative), "query"};
    case ir::Intrinsic::space_of:
      return {offsetof(CpuServices, space_of), "query"};
    case ir::Intrinsic::dynamic_local_bytes:
      return {offsetof(CpuServices, dynamic_local_bytes), "query"};
    case ir::Intrinsic::grid_workspace:
      return {offsetof(CpuServices, grid_workspace), "query"};
    default:
      fail(Cause::internal, "an intrinsic has no service, which is a bug in Weft");
  }
}

Value* read_pointer(IRBuilderBase& builder, Value* record, std::size_t offset) {
  LoadInst* pointer = builder.CreateLoad(
      builder.getPtrTy(), builder.CreateInBoundsPtrAdd(record, builder.getInt64(offset)));
  ir::mark_invariant(*pointer);
  return pointer;
}

}  // namespace

CallInst* call_service(IRBuilderBase& builder, Value* launch, Service service, Type* result,
                       ArrayRef<Value*> arguments) {
  Value* table = read_pointer(builder, launch, offsetof(image::CpuLaunch, services));
  CallInst* call = builder.CreateCall(ir::type_of_call(result, arguments),
                                      read_pointer(builder, table, service.offset), arguments);
  call->addFnAttr(Attribute::get(builder.getContext(), service_attribute, service.name));
  call->setDoesNotThrow();
  return call;
}

CallInst* serve(CallInst& call, ir::Intrinsic intrinsic) {
  IRBuilder<> builder(&call);
  const Function& item = *call.getFunction();
  SmallVector<Value*, 8> arguments{item.getArg(parameter::launch)};
  for (Value* argument : call.args()) {
    const bool is_pointer = argument->getType()->isPointerTy();
    arguments.push_back(is_pointer ? builder.CreateAddrSpaceCast(argument, builder.getPtrTy())
                                   : argument);
  }
  if (intrinsic == ir::Intrinsic::assert_failed) {
    for (const unsigned dimension : seq(3U)) {
      arguments.push_back(item.getArg(parameter::of(ir::Intrinsic::global_id, dimension)));
    }
  }
  return call_service(builder, arguments.front(), service_for(intrinsic), call.getType(),
                      arguments);
}

std::optional<StringRef> service_called(const CallInst& call) {
  const Attribute name = call.getAttributes().getFnAttr(service_attribute);
  return name.isValid() ? std::optional(name.getValueAsString()) : std::nullopt;
}

bool calls(const Instruction& instruction, Service service) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call && service_called(*call) == service.name;
}

}  // namespace weft::spmd
