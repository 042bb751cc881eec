#include "compiler/frontend/ptx/instructions/table.hpp"

namespace weft::frontend::ptx {
namespace {

using Index = llvm::StringMap<llvm::SmallVector<Row, 2>>;

Index make_index() {
  Index index;
  for (const std::span<const Row> rows :
       {comparison_rows(), control_rows(), conversion_rows(), integer_rows(), memory_rows(),
        real_rows(), texture_rows(), video_rows()}) {
    for (const Row& row : rows) index[row.opcode].push_back(row);
  }
  return index;
}

}  // namespace

void translate_instruction(Step& step) {
  static const Index index = make_index();
  const auto backwards = llvm::reverse(step.modifiers());
  const auto last =
      llvm::find_if(backwards, [](auto each) { return scalar_named(each).has_value(); });
  const std::optional<Scalar> type = last == backwards.end() ? std::nullopt : scalar_named(*last);

  for (const Row& row : index.lookup(step.opcode())) {
    if (row.takes != nullptr && !(type && row.takes(*type))) continue;
    if (row.takes != nullptr) {
      step.take_first([&](std::string_view each) { return each.data() == last->data(); });
    }
    row.translate(step, type.value_or(Scalar{}));
    return step.finish();
  }
  call_library(step, step.opcode());
  step.finish();
}

}  // namespace weft::frontend::ptx
