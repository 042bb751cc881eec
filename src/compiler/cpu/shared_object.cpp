#include "compiler/cpu/shared_object.hpp"

#include <lld/Common/Driver.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/BinaryFormat/ELF.h>
#include <llvm/InterfaceStub/ELFObjHandler.h>
#include <llvm/InterfaceStub/IFSStub.h>
#include <llvm/Object/ObjectFile.h>
#include <unistd.h>

#include <set>
#include <vector>

#include "base/error.hpp"
#include "base/file.hpp"

LLD_HAS_DRIVER(elf)

namespace weft::cpu {
namespace {

std::string library_with(llvm::StringRef symbol) {
  if (symbol.starts_with("Sleef_")) return "libsleef.so.3";
  if (symbol.starts_with("__")) return "libgcc_s.so.1";
  return "libm.so.6";  // It brings the C library too.
}

std::set<std::string> libraries_called_by(std::span<const std::string> objects) {
  std::set<std::string> libraries;
  for (const std::string& object : objects) {
    const auto file = cantFail(llvm::object::ObjectFile::createObjectFile({object, "kernels"}));
    for (const llvm::object::SymbolRef& symbol : file->symbols()) {
      if ((cantFail(symbol.getFlags()) & llvm::object::SymbolRef::SF_Undefined) != 0) {
        libraries.insert(library_with(cantFail(symbol.getName())));
      }
    }
  }
  return libraries;
}

std::string path_of(const Descriptor& file) { return fmt::format("/proc/self/fd/{}", file.get()); }

/// What `write` sends to the standard output, as a file in memory. LLVM's writers would make a
/// draft on disk beside any other path, and there may be no folder that can be written.
Descriptor capture_output(llvm::function_ref<void()> write) {
  Descriptor file = memory_file("output");
  const Descriptor saved(dup(STDOUT_FILENO));
  if (!saved || dup2(file.get(), STDOUT_FILENO) < 0) fail_with_errno("redirect", "standard output");
  const llvm::scope_exit restore([&] {
    llvm::outs().flush();
    dup2(saved.get(), STDOUT_FILENO);
  });
  write();
  return file;
}

/// A library with a name and nothing else, which is all that the linker needs of it.
Descriptor make_stand_in(const std::string& library, image::CpuTarget target) {
  llvm::ifs::IFSStub stub;
  stub.SoName = library;
  stub.Target.Arch = is_arm(target) ? llvm::ELF::EM_AARCH64 : llvm::ELF::EM_X86_64;
  stub.Target.BitWidth = llvm::ifs::IFSBitWidthType::IFS64;
  stub.Target.Endianness = llvm::ifs::IFSEndiannessType::Little;
  return capture_output([&] { cantFail(llvm::ifs::writeBinaryStub("-", stub)); });
}

}  // namespace

std::string link_shared_object(std::span<const std::string> objects, image::CpuTarget target) {
  std::vector<Descriptor> inputs;
  for (const std::string& object : objects) inputs.push_back(memory_file("kernels", object));
  for (const std::string& library : libraries_called_by(objects)) {
    inputs.push_back(make_stand_in(library, target));
  }
  std::vector<std::string> paths;
  std::ranges::transform(inputs, std::back_inserter(paths), path_of);

  // Binding at load time keeps the loader's resolver off the kernels' stacks and vector registers.
  std::vector<const char*> arguments = {
      "ld.lld",           "--shared",       "--threads=1", "-Bsymbolic",
      "--hash-style=gnu", "--eh-frame-hdr", "--build-id",  "-znow",
      "-znorelro",        "-znoexecstack",  "-o",          "-"};
  for (const std::string& path : paths) arguments.push_back(path.c_str());

  const Descriptor output = capture_output([&] {
    std::string errors;
    llvm::raw_string_ostream stream(errors);
    if (!lld::elf::link(arguments, llvm::outs(), stream, /*exitEarly=*/false,
                        /*disableOutput=*/false)) {
      fail(Cause::internal, "cannot link the kernels: {}", errors);
    }
  });
  return read_file(path_of(output));
}

}  // namespace weft::cpu
