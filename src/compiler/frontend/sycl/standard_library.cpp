#include "compiler/frontend/sycl/standard_library.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Linker/Linker.h>

#include "base/demangle.hpp"
#include "base/error.hpp"
#include "compiler/embed.hpp"

WEFT_EMBED_FILE(c_library, WEFT_SYCL_LIBRARY)

namespace weft::frontend::sycl {
namespace {

using namespace llvm;

/// Such as `std::__throw_out_of_range`.
bool gives_up(const Function& function) {
  StringRef name = function.getName();
  if (name == "abort") return true;
  if (!name.consume_front("_ZSt")) return false;
  name = name.ltrim("0123456789");
  return name.starts_with("__throw_") || name.starts_with("__glibcxx_assert_fail") ||
         name == "terminatev";
}

void fail_instead(CallBase& call) {
  IRBuilder<> builder(&call);
  const auto string = [&](StringRef text) { return builder.CreateGlobalString(text); };
  const std::string callee = demangle(call.getCalledOperand()->getName());
  const DILocation* line = call.getDebugLoc();
  Type* pointer = builder.getPtrTy();
  builder.CreateCall(
      call.getModule()->getOrInsertFunction("__assert_fail", builder.getVoidTy(), pointer, pointer,
                                            builder.getInt32Ty(), pointer),
      {string("no call of " + StringRef(callee).split('(').first.str()),
       string(line ? line->getFilename() : ""), builder.getInt32(line ? line->getLine() : 0),
       string(demangle(call.getFunction()->getName()))});
  call.eraseFromParent();
}

Constant* without_addresses(Constant* value) {
  if (!isa<ConstantAggregate>(value)) {
    return isa<GlobalValue>(value->stripPointerCasts()) ? Constant::getNullValue(value->getType())
                                                        : value;
  }
  const auto parts = map_to_vector(
      value->operand_values(), [](Value* part) { return without_addresses(cast<Constant>(part)); });
  if (auto* array = dyn_cast<ArrayType>(value->getType())) return ConstantArray::get(array, parts);
  return ConstantStruct::get(cast<StructType>(value->getType()), parts);
}

/// A kernel may make an object with virtual functions, so long as it calls none through the table.
/// The offsets of virtual bases stay.
void empty_virtual_table(GlobalVariable& table) {
  if (table.isDeclaration()) return;
  table.setInitializer(without_addresses(table.getInitializer()));
}

}  // namespace

void supply_standard_library(Module& module) {
  for (Function& function : module) {
    if (!gives_up(function)) continue;
    for (User* user : make_early_inc_range(function.users())) {
      if (auto* call = dyn_cast<CallInst>(user)) fail_instead(*call);
    }
  }
  for (GlobalVariable& variable : module.globals()) {
    if (variable.getName().starts_with("_ZTV") || variable.getName().starts_with("_ZTC")) {
      empty_virtual_table(variable);
    }
  }
  auto library = cantFail(getLazyBitcodeModule({c_library(), "library"}, module.getContext()));
  if (Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded)) {
    fail(Cause::internal, "cannot link Weft's C library for SYCL");
  }
}

}  // namespace weft::frontend::sycl
