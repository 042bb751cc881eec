#include "compiler/ir/sources.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "base/cache_folder.hpp"
#include "base/hash.hpp"
#include "image/sources.hpp"

namespace weft::ir {

using namespace llvm;

namespace {

/// A list of pairs: a DIFile and its text. Stored images hold the name.
constexpr StringLiteral kept_sources = "weft.sources";

SetVector<DIFile*> files_of(const Module& module) {
  DebugInfoFinder found;
  found.processModule(module);
  SetVector<DIFile*> files;
  const auto add = [&](const auto& nodes) {
    for (const auto* node : nodes) {
      if (node->getFile()) files.insert(node->getFile());
    }
  };
  add(found.compile_units());
  add(found.subprograms());
  add(found.scopes());
  return files;
}

void move(DIFile& file, StringRef folder, StringRef name) {
  file.replaceOperandWith(0, MDString::get(file.getContext(), name));
  file.replaceOperandWith(1, MDString::get(file.getContext(), folder));
}

/// A bare name, such as the one that every OpenCL program has, says nothing of what is on disk.
const image::SourceFile* text_of(const DIFile& file, std::span<const image::SourceFile> given) {
  const StringRef path = file.getFilename();
  if (path.contains('/') && sys::fs::exists(path)) return nullptr;
  const auto found = std::ranges::find_if(given, [&](const image::SourceFile& source) {
    return path == source.name || path.ends_with('/' + source.name);
  });
  return found != given.end() ? &*found : nullptr;
}

}  // namespace

void locate_sources(Module& module, std::span<const image::SourceFile> given) {
  LLVMContext& context = module.getContext();
  SmallString<256> here;
  if (sys::fs::current_path(here)) here = ".";
  for (DIFile* file : files_of(module)) {
    if (const image::SourceFile* source = text_of(*file, given)) {
      module.getOrInsertNamedMetadata(kept_sources)
          ->addOperand(MDTuple::get(context, {file, MDString::get(context, source->text)}));
    } else if (file->getDirectory() == ".") {
      move(*file, here, file->getFilename());
    }
  }
}

void export_sources(Module& module) {
  const NamedMDNode* sources = module.getNamedMetadata(kept_sources);
  if (sources == nullptr) return;
  const auto text_in = [](const MDNode* source) {
    return cast<MDString>(source->getOperand(1))->getString().split('\0').first;
  };
  const auto file_in = [](const MDNode* source) { return cast<DIFile>(source->getOperand(0)); };
  std::string all;
  for (const MDNode* source : sources->operands()) {
    all += file_in(source)->getFilename().str() + content_hash(text_in(source));
  }
  const std::string folder = content_hash(all).append(CacheFolder::source_suffix);
  const std::string path = image::stand_in_folder() + '/' + folder;

  StringMap<StringRef> texts;
  std::string table;
  for (const MDNode* source : sources->operands()) {
    std::string name = sys::path::filename(file_in(source)->getFilename()).str();
    // Each part of a linked OpenCL program has the same name.
    const std::string own_name = name;
    for (int count = 2; texts.contains(name) && texts[name] != text_in(source); ++count) {
      name = fmt::format("{}-{}", count, own_name);
    }
    if (texts.try_emplace(name, text_in(source)).second) {
      table += fmt::format("{}/{}{}{}{}", folder, name, '\0', text_in(source).str(), '\0');
    }
    move(*file_in(source), path, name);
  }
  // A unit's own folder is a string apart, which can be shortened. Others are inside its line
  // table.
  for (DICompileUnit* unit : module.debug_compile_units()) {
    if (unit->getDirectory() == path) continue;
    unit->replaceOperandWith(0, DIFile::get(module.getContext(), unit->getFilename(), path));
  }
  Constant* bytes = ConstantDataArray::getString(module.getContext(), table);
  // Each batch of kernels brings the same table.
  auto* variable = new GlobalVariable(module, bytes->getType(), /*isConstant=*/true,
                                      GlobalValue::WeakODRLinkage, bytes, image::sources_symbol);
  variable->setComdat(module.getOrInsertComdat(image::sources_symbol));
}

}  // namespace weft::ir
