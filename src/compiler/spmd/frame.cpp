#include "compiler/spmd/frame.hpp"

#include "compiler/spmd/parameters.hpp"
#include "compiler/spmd/parts.hpp"
#include "compiler/spmd/shapes.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

constexpr StringLiteral interleaved_metadata = "weft.interleaved";

/// Sixteen lanes of a slot with this alignment start on a cache line.
constexpr std::uint64_t least_slot_alignment = 4;

/// Vectors of odd-sized integers are packed in memory, so those are stored as wider ones.
Type* stored_type(Type* scalar) {
  if (!scalar->isIntegerTy()) return scalar;
  return IntegerType::get(scalar->getContext(),
                          std::max<unsigned>(8, PowerOf2Ceil(scalar->getIntegerBitWidth())));
}

std::uint64_t place(Layout& slot, Type* scalar, const DataLayout& data_layout) {
  const std::uint64_t bytes = data_layout.getTypeAllocSize(stored_type(scalar));
  return slot.reserve(bytes, Align(bytes));
}

void place_all(Layout& slot, Type* type, const DataLayout& data_layout) {
  if (!has_parts(type)) place(slot, type, data_layout);
  for (unsigned i = 0; i < part_count(type); ++i) place_all(slot, part_type(type, i), data_layout);
}

/// Visits the scalars of one slot in order.
class SlotAccess {
 public:
  SlotAccess(IRBuilderBase& builder, Value* offset) : builder_(builder), offset_(offset) {}

  void store(Value* value) {
    Type* type = value->getType();
    for (unsigned i = 0; i < part_count(type); ++i) store(get_part(builder_, value, i));
    if (has_parts(type)) return;
    Value* stored = builder_.CreateZExtOrBitCast(value, stored_type(type));
    mark(*builder_.CreateStore(stored, next_address(type)));
  }

  Value* load(Type* type, Shape shape) {
    if (has_parts(type)) {
      return make_from_parts(
          builder_, type, [&](unsigned i) { return load(part_type(type, i), Shape::varying()); });
    }
    LoadInst* stored = builder_.CreateLoad(stored_type(type), next_address(type));
    mark(*stored);
    if (stored->getType() == type || shape.stride == 0) Shapes::annotate(*stored, shape);
    return builder_.CreateTruncOrBitCast(stored, type);
  }

 private:
  Value* next_address(Type* scalar) {
    const DataLayout& data_layout = builder_.GetInsertBlock()->getDataLayout();
    const std::uint64_t within = place(slot_, scalar, data_layout);
    Value* offset = within == 0 ? offset_ : builder_.CreateAdd(offset_, builder_.getInt64(within));
    return frame_address(builder_, offset, data_layout.getTypeAllocSize(stored_type(scalar)));
  }

  static void mark(Instruction& access) {
    access.setMetadata(interleaved_metadata, MDNode::get(access.getContext(), {}));
  }

  IRBuilderBase& builder_;
  Value* offset_;
  Layout slot_;
};

}  // namespace

std::uint64_t reserve_slot(Layout& frame, Type* type, const DataLayout& data_layout) {
  Layout slot;
  place_all(slot, type, data_layout);
  return frame.reserve(slot.bytes(), std::max(slot.alignment(), Align(least_slot_alignment)));
}

void store_in_frame(IRBuilderBase& builder, Value* value, Value* offset) {
  SlotAccess(builder, offset).store(value);
}

Value* load_from_frame(IRBuilderBase& builder, Type* type, Value* offset, Shape shape) {
  return SlotAccess(builder, offset).load(type, shape);
}

Value* frame_address(IRBuilderBase& builder, Value* offset, std::uint64_t bytes) {
  const Function& function = *builder.GetInsertBlock()->getParent();
  Value* own =
      builder.CreateGEP(ArrayType::get(builder.getInt8Ty(), bytes),
                        function.getArg(parameter::frame), function.getArg(parameter::lane));
  return builder.CreatePtrAdd(own, builder.CreateMul(offset, function.getArg(parameter::pitch)));
}

bool is_interleaved_frame_access(const Instruction& access) {
  return access.hasMetadata(interleaved_metadata);
}

}  // namespace weft::spmd
