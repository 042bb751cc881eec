#include "compiler/frontend/sycl/kernels.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/Path.h>

#include <set>

#include "base/demangle.hpp"
#include "base/error.hpp"
#include "compiler/frontend/cxx.hpp"
#include "compiler/frontend/errors.hpp"
#include "compiler/frontend/sycl/attributes.hpp"
#include "compiler/frontend/sycl/call_tree.hpp"
#include "compiler/frontend/sycl/device_pass.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/specialise.hpp"

namespace weft::frontend::sycl {
namespace {

using namespace llvm;

// Stored images hold these names, so a name keeps its meaning for good.
constexpr StringLiteral key_attribute = "weft-sycl-key";
constexpr StringLiteral name_attribute = "weft-sycl-name";
constexpr StringLiteral place_attribute = "weft-sycl-place";
constexpr StringLiteral dimensions_attribute = "weft-sycl-dimensions";
constexpr StringLiteral sub_group_size_attribute = "weft-sycl-sub-group-size";
constexpr StringLiteral aspects_attribute = "weft-sycl-aspects";

constexpr std::size_t longest_symbol = 80;

/// The string that the headers pass as `value`, perhaps from a function that only returns it.
Constant& string_behind(Value& value) {
  if (auto* constant = dyn_cast<Constant>(&value)) return *constant;
  const auto* call = dyn_cast<CallInst>(&value);
  Function* source = call ? call->getCalledFunction() : nullptr;
  auto* exit = source && !source->empty() ? dyn_cast<ReturnInst>(&source->back().back()) : nullptr;
  if (exit == nullptr) fail(Cause::internal, "Weft's SYCL headers do not match its compiler");
  return string_behind(*exit->getReturnValue());
}

StringRef text_of(Value& value) {
  StringRef text;
  getConstantStringInfo(string_behind(value).stripPointerCasts(), text);
  return text;
}

/// The last part of `a::b<c::d>`, which is `b<c::d>`.
StringRef unqualified(StringRef type) {
  int depth = 0;
  for (std::size_t end = type.size(); end > 0; --end) {
    const char each = type[end - 1];
    if (depth == 0 && each == ':') return type.substr(end);
    depth += static_cast<int>(is_contained({'>', ')'}, each)) -
             static_cast<int>(is_contained({'<', '('}, each));
  }
  return type;
}

/// The kernel's name if it has one, or else the file and line of its lambda.
std::string title_of(StringRef name, StringRef place) {
  const std::string key = demangle(name);
  const StringRef type = unqualified(StringRef(key).split('<').second.rsplit('>').first);
  const StringRef position = place.split("= (lambda at ").second;
  const bool is_named =
      position.empty() || !(type.starts_with("{lambda") || type.starts_with("$_"));
  return (is_named ? type : sys::path::filename(position.rsplit(':').first)).str();
}

/// The prefix keeps it from being taken for a built-in.
void give_symbol(Function& kernel, StringRef title) {
  std::string stem = "sycl_";
  for (const char each : title) {
    if (isAlnum(each) || stem.back() != '_') stem += isAlnum(each) ? each : '_';
  }
  stem = StringRef(stem).take_front(longest_symbol).rtrim('_').str();
  std::string symbol = stem;
  for (unsigned count = 2; kernel.getParent()->getNamedValue(symbol); ++count) {
    symbol = fmt::format("{}_{}", stem, count);
  }
  kernel.setName(symbol);
}

void read_marker(CallInst& marker) {
  Function& kernel = *marker.getFunction();
  const StringRef name = text_of(*marker.getArgOperand(1));
  const StringRef place = text_of(*marker.getArgOperand(2));
  kernel.addFnAttr(ir::sub_groups_attribute);
  kernel.addFnAttr(key_attribute, text_of(*marker.getArgOperand(0)));
  kernel.addFnAttr(name_attribute, name);
  kernel.addFnAttr(place_attribute, place);
  if (cast<Constant>(marker.getArgOperand(3))->isOneValue())
    kernel.addFnAttr(ir::hierarchical_attribute);
  give_symbol(kernel, title_of(name, place));
  marker.eraseFromParent();
}

/// SYCL's last dimension is x.
MDNode* shape_of(ArrayRef<std::uint32_t> sides, LLVMContext& context) {
  SmallVector<Metadata*> shape;
  for (const std::size_t axis : seq(3U)) {
    const std::uint32_t side = axis < sides.size() ? sides[sides.size() - 1 - axis] : 1;
    shape.push_back(ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), side)));
  }
  return MDNode::get(context, shape);
}

/// Returns what the attribute `name` takes, if `arguments` are not that.
std::string_view apply(StringRef name, ArrayRef<const Constant*> arguments, Function& kernel) {
  std::vector<std::uint32_t> numbers;
  for (const Constant* argument : arguments) {
    const auto* number = dyn_cast<ConstantInt>(argument);
    if (number && number->getValue().isIntN(31)) numbers.push_back(number->getZExtValue());
  }
  const bool are_numbers = numbers.size() == arguments.size();
  const bool are_sizes = are_numbers && !numbers.empty() && !is_contained(numbers, 0U);
  if (name == "device_has") {
    if (!are_numbers) return "values of sycl::aspect";
    const StringRef earlier = kernel.getFnAttribute(aspects_attribute).getValueAsString();
    kernel.addFnAttr(aspects_attribute,
                     fmt::format("{} {}", earlier.str(), fmt::join(numbers, " ")));
  } else if (name == "reqd_sub_group_size") {
    if (!are_sizes || numbers.size() != 1) return "one positive integer";
    kernel.addFnAttr(sub_group_size_attribute, std::to_string(numbers.front()));
  } else {
    if (!are_sizes || numbers.size() > 3) return "one, two or three positive integers";
    kernel.setMetadata(name, shape_of(numbers, kernel.getContext()));
    if (name == "reqd_work_group_size") {
      kernel.addFnAttr(dimensions_attribute, std::to_string(numbers.size()));
    }
  }
  return {};
}

/// Those of the functions that the kernel's function calls do not count.
std::string apply_attributes(Function& kernel, ArrayRef<Annotation> annotations) {
  const CallTree tree = call_tree_of(
      kernel, [](const Function& each) { return each.hasFnAttribute(library_attribute); });
  std::string errors;
  for (auto [subject, name, arguments] : annotations) {
    if (!name.consume_front(annotation_prefix) || !tree.contains(dyn_cast<Function>(subject))) {
      continue;
    }
    if (const std::string_view wanted = apply(name, arguments, kernel); !wanted.empty()) {
      errors += error_at(*subject, fmt::format("the attribute '{}' takes {}", name.str(), wanted));
    }
  }
  return errors;
}

SmallVector<CallInst*> calls_of(Module& module, StringRef symbol) {
  SmallVector<CallInst*> calls;
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      auto* call = dyn_cast<CallInst>(&instruction);
      if (call && call->getCalledOperand()->getName() == symbol) calls.push_back(call);
    }
  }
  return calls;
}

}  // namespace

std::vector<std::string> constants_read_by(const Function& function) {
  const Function* reader = ir::find_intrinsic(*function.getParent(), ir::Intrinsic::specialise);
  if (reader == nullptr) return {};
  const CallTree tree = call_tree_of(function);
  std::set<std::string> keys;
  for (const User* user : reader->users()) {
    const auto* call = dyn_cast<CallInst>(user);
    if (call && tree.contains(call->getFunction())) keys.emplace(ir::key_of(*call));
  }
  return {keys.begin(), keys.end()};
}

std::string adopt_kernels(Module& module) {
  for (CallInst* read : calls_of(module, "__weft_specialise")) {
    read->setArgOperand(0, &string_behind(*read->getArgOperand(0)));
  }
  const std::vector<Annotation> annotations = annotations_of(module);
  std::string errors;
  for (CallInst* marker : calls_of(module, "__weft_sycl_kernel")) {
    Function& kernel = *marker->getFunction();
    read_marker(*marker);
    if (!annotations.empty()) errors += apply_attributes(kernel, annotations);
  }
  return errors;
}

std::optional<image::SyclKernel> describe(const Function& kernel) {
  if (!kernel.hasFnAttribute(key_attribute)) return std::nullopt;
  const auto text = [&](StringRef name) { return kernel.getFnAttribute(name).getValueAsString(); };
  const auto number = [&](StringRef name) -> std::uint32_t {
    return kernel.getFnAttributeAsParsedInteger(name);
  };
  image::SyclKernel described = {
      .key = text(key_attribute).str(),
      .name = text(name_attribute).str(),
      .place = text(place_attribute).str(),
      .required_dimensions = number(dimensions_attribute),
      .required_sub_group_size = number(sub_group_size_attribute),
      .constants = constants_read_by(kernel),
      .is_hierarchical = kernel.hasFnAttribute(ir::hierarchical_attribute)};
  for (const StringRef digits : split(text(aspects_attribute), ' ')) {
    if (std::uint32_t aspect = 0; to_integer(digits, aspect)) described.aspects.push_back(aspect);
  }
  return described;
}

}  // namespace weft::frontend::sycl
