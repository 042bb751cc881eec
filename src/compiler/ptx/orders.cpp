#include "compiler/ptx/orders.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/ptx/functions.hpp"

namespace weft::ptx {

using namespace llvm;
using enum AtomicOrdering;

namespace {

// As the back end names them.
constexpr StringLiteral block_scope = ir::group_scope;
constexpr StringLiteral device_scope = ir::device_scope;
constexpr StringLiteral system_scope = "";

/// Where `__weft::meet` lets some warps of a block wait for each other.
constexpr StringLiteral meeting_symbol = "_ZN6__weft4meetEPjj";

struct Request {
  AtomicOrdering order;
  StringRef scope;
};

/// The value of an argument, counted from the last, or else the greatest number.
std::uint64_t from_end(const CallInst& call, unsigned back) {
  const auto* number = dyn_cast<ConstantInt>(call.getArgOperand(call.arg_size() - 1 - back));
  return number ? number->getZExtValue() : UINT64_MAX;
}

/// Both languages number orders as C does. A comparison has two, which `back` arguments follow.
AtomicOrdering order_in(const CallInst& call, StringRef name, unsigned back) {
  const auto order_at = [&](unsigned place) {
    constexpr std::array orders = {Monotonic, Acquire, Acquire, Release, AcquireRelease};
    const std::uint64_t number = from_end(call, place);
    return number < orders.size() ? orders[number] : SequentiallyConsistent;
  };
  const AtomicOrdering last = order_at(back);
  return name.contains("compare") ? getMergedAtomicOrdering(last, order_at(back + 1)) : last;
}

std::optional<Request> cuda_request(const CallInst& call, StringRef name) {
  if (name.starts_with("__nv_atomic_")) {
    // Scope 0, the thread's, is also what a call without a scope passes.
    const std::uint64_t scope = from_end(call, 0);
    return Request{order_in(call, name, 1), scope == 1                 ? block_scope
                                            : scope == 2 || scope == 3 ? device_scope
                                                                       : system_scope};
  }
  const StringRef scope = name.ends_with("_block")    ? block_scope
                          : name.ends_with("_system") ? system_scope
                                                      : device_scope;
  if (name.starts_with("__threadfence")) return Request{SequentiallyConsistent, scope};
  if (name.consume_front("atomic") && !name.empty() && isUpper(name.front())) {
    return Request{Monotonic, scope};
  }
  return std::nullopt;
}

bool names_scope(const CallInst& call) {
  return call.getCalledFunction()->getName().ends_with("12memory_scope");
}

StringRef opencl_scope(const CallInst& call) {
  const std::uint64_t scope = names_scope(call) ? from_end(call, 0) : 2;
  constexpr std::uint64_t sub_group = 4;
  return scope <= 1 || scope == sub_group ? block_scope : scope == 2 ? device_scope : system_scope;
}

std::optional<Request> opencl_request(const CallInst& call, StringRef name) {
  if (name == "mem_fence" || name == "read_mem_fence" || name == "write_mem_fence") {
    constexpr std::uint64_t only_local_memory = 1;
    return Request{AcquireRelease,
                   from_end(call, 0) <= only_local_memory ? block_scope : device_scope};
  }
  if (!name.consume_front("atomic_") && !name.consume_front("atom_")) return std::nullopt;
  if (name.ends_with("_explicit") || name == "work_item_fence") {
    return Request{order_in(call, name, names_scope(call) ? 1 : 0), opencl_scope(call)};
  }
  const bool is_of_c11 =
      name.contains('_') || name == "load" || name == "store" || name == "exchange";
  return Request{is_of_c11 ? SequentiallyConsistent : Monotonic, device_scope};
}

std::optional<Request> request_of(const CallInst& call) {
  const Function& callee = *call.getCalledFunction();
  if (callee.getName() == meeting_symbol) return Request{AcquireRelease, block_scope};
  const StringRef name = builtin_name(callee);
  const std::optional<Request> request = cuda_request(call, name);
  return request ? request : opencl_request(call, name);
}

/// A load releases nothing, and a store acquires nothing.
AtomicOrdering without_release(AtomicOrdering order) {
  return AtomicCmpXchgInst::getStrongestFailureOrdering(order);
}
AtomicOrdering without_acquire(AtomicOrdering order) {
  return order == Acquire ? Monotonic : order == AcquireRelease ? Release : order;
}

void set_order(Instruction& atomic, AtomicOrdering order) {
  if (auto* load = dyn_cast<LoadInst>(&atomic)) load->setOrdering(without_release(order));
  if (auto* store = dyn_cast<StoreInst>(&atomic)) store->setOrdering(without_acquire(order));
  if (auto* update = dyn_cast<AtomicRMWInst>(&atomic)) update->setOrdering(order);
  if (auto* swap = dyn_cast<AtomicCmpXchgInst>(&atomic)) {
    swap->setSuccessOrdering(order);
    swap->setFailureOrdering(without_release(order));
  }
  if (auto* fence = dyn_cast<FenceInst>(&atomic)) {
    if (order == Monotonic) {
      fence->eraseFromParent();
    } else {
      fence->setOrdering(order);
    }
  }
}

SmallVector<CallInst*> calls_of_definitions(Function& function) {
  SmallVector<CallInst*> calls;
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<CallInst>(&instruction);
    const Function* callee = call ? call->getCalledFunction() : nullptr;
    if (callee && !callee->isDeclaration()) calls.push_back(call);
  }
  return calls;
}

/// A built-in may rest on others, whose own names then no longer count.
Function* copy_for(Function& builtin, Request request) {
  ValueToValueMapTy copies;
  Function* copy = CloneFunction(&builtin, copies);
  for (SmallVector<CallInst*> calls = calls_of_definitions(*copy); !calls.empty();
       calls = calls_of_definitions(*copy)) {
    for (CallInst* call : calls) {
      InlineFunctionInfo info;
      InlineFunction(*call, info);
    }
  }
  const SyncScope::ID scope = copy->getContext().getOrInsertSyncScopeID(request.scope);
  for (Instruction& instruction : make_early_inc_range(instructions(copy))) {
    if (!instruction.isAtomic()) continue;
    setAtomicSyncScopeID(&instruction, scope);
    set_order(instruction, request.order);
  }
  return copy;
}

/// A barrier orders memory only for its own group.
void fence_wide_barrier(CallInst& call) {
  if (!names_scope(call) || opencl_scope(call) == block_scope) return;
  const SyncScope::ID scope = call.getContext().getOrInsertSyncScopeID(opencl_scope(call));
  IRBuilder<>(&call).CreateFence(Release, scope);
  IRBuilder<>(call.getNextNode()).CreateFence(Acquire, scope);
}

}  // namespace

void choose_orders(Module& module) {
  SmallVector<CallInst*> calls;
  for (Function& function : module) append_range(calls, calls_of_definitions(function));

  DenseMap<std::tuple<Function*, AtomicOrdering, StringRef>, Function*> copies;
  for (CallInst* call : calls) {
    Function& callee = *call->getCalledFunction();
    if (builtin_name(callee).ends_with("_group_barrier")) fence_wide_barrier(*call);
    const std::optional<Request> request = request_of(*call);
    if (!request) continue;
    Function*& copy = copies[{&callee, request->order, request->scope}];
    if (copy == nullptr) copy = copy_for(callee, *request);
    call->setCalledFunction(copy);
  }
}

}  // namespace weft::ptx
