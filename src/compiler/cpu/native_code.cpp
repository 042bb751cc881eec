#include "compiler/cpu/native_code.hpp"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "base/error.hpp"
#include "compiler/cpu/bind_math.hpp"
#include "compiler/cpu/line_tables.hpp"
#include "compiler/cpu/lower_kernels.hpp"
#include "compiler/cpu/retarget.hpp"
#include "compiler/cpu/shared_object.hpp"
#include "image/cpu_abi.hpp"

namespace weft::cpu {
namespace {

std::string emit(llvm::Module& module, llvm::TargetMachine& machine, llvm::CodeGenFileType type) {
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream stream(bytes);
  llvm::legacy::PassManager passes;
  passes.add(new llvm::TargetLibraryInfoWrapperPass(machine.getTargetTriple()));
  if (machine.addPassesToEmitFile(passes, stream, nullptr, type)) {
    fail(Cause::internal, "the back end cannot write this kind of file");
  }
  passes.run(module);
  return std::string(bytes);
}

std::string listing_of(const llvm::Module& module, llvm::TargetMachine& machine,
                       image::Listing listing) {
  std::string text;
  if (listing == image::Listing::ir) {
    llvm::raw_string_ostream(text) << module;
  } else if (listing == image::Listing::assembly) {
    text = emit(*llvm::CloneModule(module), machine, llvm::CodeGenFileType::AssemblyFile);
  }
  return text;
}

}  // namespace

void generate_native_code(llvm::Module& module, const image::Request& request,
                          image::Reply& reply) {
  const auto machine = make_target_machine(request.target);
  retarget(module, *machine);
  LoweredKernels lowered =
      lower_kernels(module, reply.image.kernels, *machine, request.target, request.lanes);
  bind_math(module, request.target);
  finish_line_tables(module);

  if (request.report) reply.report = std::move(lowered.report);
  reply.listing = listing_of(module, *machine, request.listing);
  const std::string object = emit(module, *machine, llvm::CodeGenFileType::ObjectFile);
  reply.image.native = {
      .abi_version = image::cpu_abi_version,
      .target = request.target,
      .shared_object = link_shared_object(object, machine->getTargetTriple()),
      .kernels = std::move(lowered.kernels),
  };
}

}  // namespace weft::cpu
