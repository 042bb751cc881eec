// Instructions on texture objects and surface objects.

#include "image/texture.hpp"

#include "compiler/frontend/ptx/instructions/table.hpp"

namespace weft::frontend::ptx {

using image::TextureForm;
using ir::Intrinsic;
using llvm::Value;

namespace {

constexpr Scalar word = Scalar::untyped(32);

std::optional<TextureForm> form_named(std::string_view name) {
  const bool is_layered = name.starts_with('a');
  constexpr auto shapes = std::to_array<std::string_view>({"cube", "1d", "2d", "3d"});
  const auto* const shape = llvm::find(shapes, name.substr(is_layered ? 1 : 0));
  if (shape == shapes.end() || name == "a3d") return std::nullopt;
  return TextureForm{static_cast<std::uint32_t>(shape - shapes.begin()) |
                     (is_layered ? TextureForm::layered : 0)};
}

TextureForm take_form(Step& step) {
  const std::optional<TextureForm> form = step.take_first(form_named);
  if (!form) step.lacks();
  return *form;
}

/// What `[object, {coordinates}]` holds.
struct Place {
  Value* object;
  std::array<Value*, 3> coordinates;
  Value* layer;
};

Place read_place(Step& step, const Operand& operand, TextureForm form, Scalar type) {
  if (operand.kind != Operand::Kind::address || operand.parts.size() != 2) {
    step.refuse("expected an object and its coordinates in brackets");
  }
  const llvm::SmallVector<Operand> parts = step.parts_of(operand.parts[1]);
  const std::size_t first = (form.bits & TextureForm::layered) != 0 ? 1 : 0;
  const std::size_t count = form.is_cubemap() ? 3 : form.dimensions();
  if (parts.size() < first + count) step.refuse("expected {} coordinates", first + count);
  Place place{.object = step.read(operand.parts[0], Scalar::untyped(64)),
              .layer = first != 0 ? step.read(parts[0], word) : step.builder.getInt32(0)};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    place.coordinates[axis] = axis < count ? step.read(parts[first + axis], type)
                                           : llvm::Constant::getNullValue(step.type_of(type));
  }
  return place;
}

Value* call(Step& step, Intrinsic intrinsic, llvm::ArrayRef<Value*> arguments) {
  llvm::Type* texel = llvm::FixedVectorType::get(step.builder.getInt32Ty(), 4);
  return ir::call_intrinsic(
      step.builder, intrinsic,
      intrinsic == Intrinsic::surface_store ? step.builder.getVoidTy() : texel, arguments);
}

/// `tex` and `tld4`.
void read_texture(Step& step, Scalar /*none*/) {
  llvm::IRBuilder<>& builder = step.builder;
  TextureForm form = take_form(step);
  const Scalar channel = step.take_type();
  const Scalar coordinate = step.take_type();
  if (!step.take("v4") || channel.bits != 32 || coordinate.bits != 32) step.lacks();
  const Place place = read_place(step, step.operand(1), form, coordinate);
  const auto [x, y, z] = place.coordinates;
  const bool is_flat = form.bits == 2;
  if (channel.kind != Scalar::Kind::real) form.bits |= TextureForm::integers;

  Value* texel = nullptr;
  if (step.opcode() == "tld4") {
    const std::string_view name = step.take_any({"r", "g", "b", "a"});
    if (name.empty() || !is_flat || coordinate.kind != Scalar::Kind::real) step.lacks();
    texel = call(step, Intrinsic::texture_gather,
                 {place.object, builder.getInt32(form.bits), x, y,
                  builder.getInt32(std::string_view("rgba").find(name))});
  } else {
    // Without mipmaps, what chooses a level changes nothing.
    const std::string_view level = step.take_any({"base", "level", "grad"});
    if (level == "level" || level == "grad") step.operand(level == "level" ? 2 : 3);
    texel = call(step,
                 coordinate.kind == Scalar::Kind::real ? Intrinsic::texture_sample
                                                       : Intrinsic::texture_fetch,
                 {place.object, builder.getInt32(form.bits), builder.getInt32(image::Sampler::own),
                  x, y, z, place.layer});
  }
  for (const auto [index, part] : enumerate(step.parts_of(step.operand(0), 4))) {
    step.write(part, builder.CreateExtractElement(texel, index), word);
  }
}

/// `suld.b` and `sust.b`.
void access_surface(Step& step, Scalar /*none*/) {
  llvm::IRBuilder<>& builder = step.builder;
  const bool is_store = step.opcode() == "sust";
  const TextureForm form = take_form(step);
  const Scalar type = step.take_type();
  const unsigned count = step.take("v4") ? 4 : step.take("v2") ? 2 : 1;
  const image::Boundary boundary = step.take("zero")    ? image::Boundary::zero
                                   : step.take("clamp") ? image::Boundary::clamp
                                                        : image::Boundary::trap;
  step.take("trap");
  step.take_cache_advice();
  if (!step.take("b") || form.is_cubemap() || type.kind != Scalar::Kind::untyped || type.bits < 8 ||
      count * type.bits > 128) {
    step.lacks();
  }
  const Place place = read_place(step, step.operand(is_store ? 0 : 1), form, word);
  const auto [x, y, z] = place.coordinates;
  Values arguments{place.object,
                   builder.getInt32(form.bits),
                   builder.getInt32(static_cast<unsigned>(boundary)),
                   builder.getInt32(count * type.bits / 8),
                   x,
                   y,
                   form.dimensions() == 3 ? z : place.layer};
  llvm::Type* elements = llvm::FixedVectorType::get(step.type_of(type), 128 / type.bits);
  const llvm::SmallVector<Operand> parts = step.parts_of(step.operand(is_store ? 1 : 0), count);
  if (is_store) {
    Value* raw = llvm::Constant::getNullValue(elements);
    for (const auto [index, part] : enumerate(parts)) {
      raw = builder.CreateInsertElement(raw, step.read(part, type), index);
    }
    arguments.push_back(builder.CreateBitCast(raw, llvm::FixedVectorType::get(x->getType(), 4)));
    call(step, Intrinsic::surface_store, arguments);
    return;
  }
  Value* raw = builder.CreateBitCast(call(step, Intrinsic::surface_load, arguments), elements);
  for (const auto [index, part] : enumerate(parts)) {
    step.write(part, builder.CreateExtractElement(raw, index), type);
  }
}

constexpr auto rows = std::to_array<Row>({
    {"tex", nullptr, read_texture},
    {"tld4", nullptr, read_texture},
    {"suld", nullptr, access_surface},
    {"sust", nullptr, access_surface},
});

}  // namespace

std::span<const Row> texture_rows() { return rows; }

}  // namespace weft::frontend::ptx
