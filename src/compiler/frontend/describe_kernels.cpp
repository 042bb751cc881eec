#include "compiler/frontend/describe_kernels.hpp"

#include <fmt/format.h>
#include <llvm/IR/Constants.h>

#include "compiler/frontend/cuda.hpp"
#include "compiler/frontend/sycl/kernels.hpp"
#include "compiler/ir/flags.hpp"
#include "compiler/ir/intrinsics.hpp"

namespace weft::frontend {
namespace {

llvm::StringRef metadata_of(const llvm::Argument& argument, llvm::StringRef kind) {
  const llvm::MDNode* list = argument.getParent()->getMetadata(kind);
  if (list == nullptr || argument.getArgNo() >= list->getNumOperands()) return {};
  return cast<llvm::MDString>(list->getOperand(argument.getArgNo()))->getString();
}

std::uint32_t number_at(const llvm::MDNode& node, unsigned index) {
  return llvm::mdconst::extract<llvm::ConstantInt>(node.getOperand(index))->getZExtValue();
}

image::ArgumentKind kind_of(const llvm::Argument& argument, const llvm::Type& type) {
  // Only images have an access qualifier.
  if (metadata_of(argument, "kernel_arg_access_qual").contains('_')) {
    return image::ArgumentKind::texture;
  }
  if (metadata_of(argument, "kernel_arg_base_type") == "sampler_t") {
    return image::ArgumentKind::sampler;
  }
  switch (type.isPointerTy() ? type.getPointerAddressSpace() : 0) {
    case ir::global_space:
      return image::ArgumentKind::global_pointer;
    case ir::constant_space:
      return image::ArgumentKind::constant_pointer;
    case ir::local_space:
      return image::ArgumentKind::local_pointer;
    default:
      return image::ArgumentKind::value;
  }
}

image::Argument describe(const llvm::Argument& argument, std::uint32_t first_free_offset) {
  const llvm::DataLayout& layout = argument.getParent()->getDataLayout();
  const bool is_struct = argument.hasByValAttr();
  llvm::Type* type = is_struct ? argument.getParamByValType() : argument.getType();
  const llvm::Align alignment =
      is_struct ? argument.getParamAlign().valueOrOne() : layout.getABITypeAlign(type);
  const llvm::StringRef qualifiers = metadata_of(argument, "kernel_arg_type_qual");
  const llvm::StringRef access = metadata_of(argument, "kernel_arg_access_qual");
  const image::ArgumentKind kind = kind_of(argument, *type);
  const bool is_texture = kind == image::ArgumentKind::texture;
  return {
      .kind = kind,
      .offset = static_cast<std::uint32_t>(alignTo(first_free_offset, alignment)),
      .size = static_cast<std::uint32_t>(layout.getTypeAllocSize(type)),
      .name = metadata_of(argument, "kernel_arg_name").str(),
      .type_name = metadata_of(argument, "kernel_arg_type").str(),
      .is_const = qualifiers.contains("const"),
      .is_restrict = qualifiers.contains("restrict"),
      .is_volatile = qualifiers.contains("volatile"),
      .texture_type = is_texture ? metadata_of(argument, "kernel_arg_base_type").str() : "",
      .is_read = access.contains("read"),
      .is_written = access.contains("write"),
  };
}

image::GroupShape shape_in(const llvm::MDNode& node) {
  return {number_at(node, 0), number_at(node, 1), number_at(node, 2)};
}

std::string hinted_type(const llvm::MDNode& hint) {
  const llvm::Type* type = cast<llvm::ValueAsMetadata>(hint.getOperand(0))->getType();
  const unsigned bits = type->getScalarSizeInBits();
  std::string name = bits == 64 ? "double" : bits == 32 ? "float" : "half";
  if (type->isIntOrIntVectorTy()) {
    name = bits == 8 ? "char" : bits == 16 ? "short" : bits == 32 ? "int" : "long";
    if (number_at(hint, 1) == 0) name.insert(0, "u");
  }
  const auto* vector = dyn_cast<llvm::FixedVectorType>(type);
  return vector != nullptr ? name + std::to_string(vector->getNumElements()) : name;
}

std::string attributes_of(const llvm::Function& function) {
  std::vector<std::string> attributes;
  for (const char* name : {"reqd_work_group_size", "work_group_size_hint"}) {
    if (const llvm::MDNode* node = function.getMetadata(name)) {
      attributes.push_back(fmt::format("{}({})", name, fmt::join(shape_in(*node), ",")));
    }
  }
  if (const llvm::MDNode* hint = function.getMetadata("vec_type_hint")) {
    attributes.push_back(fmt::format("vec_type_hint({})", hinted_type(*hint)));
  }
  return fmt::format("{}", fmt::join(attributes, " "));
}

image::Kernel describe(const llvm::Function& function) {
  image::Kernel kernel{.name = function.getName().str(), .attributes = attributes_of(function)};
  for (const llvm::Argument& parameter : function.args()) {
    const auto& argument =
        kernel.arguments.emplace_back(describe(parameter, kernel.argument_bytes));
    kernel.argument_bytes = argument.offset + argument.size;
  }
  if (const llvm::MDNode* shape = function.getMetadata("reqd_work_group_size")) {
    kernel.required_group_shape = shape_in(*shape);
  }
  if (const auto most = function.getFnAttributeAsParsedInteger(most_items_attribute); most != 0) {
    kernel.most_group_items = most;
  }
  kernel.allows_partial_groups = ir::has_flag(*function.getParent(), ir::partial_groups_flag);
  kernel.sycl = sycl::describe(function);
  return kernel;
}

}  // namespace

std::vector<image::Kernel> describe_kernels(const llvm::Module& module) {
  std::vector<image::Kernel> kernels;
  for (const llvm::Function& function : module) {
    if (ir::is_kernel(function)) kernels.push_back(describe(function));
  }
  return kernels;
}

}  // namespace weft::frontend
