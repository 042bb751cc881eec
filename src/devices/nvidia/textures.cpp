#include "devices/nvidia/textures.hpp"

#include <bit>
#include <cstring>
#include <vector>

#include "base/log.hpp"

namespace weft::nvidia {
namespace {

using image::Addressing;
using image::Sampler;

/// A process can have about a million of the driver's objects.
constexpr std::size_t most_units = 16384;

bool suits_units(const Gpu& gpu, const image::TextureRecord& record) {
  using enum DeviceAttribute;
  const image::TextureLayout& layout = record.layout;
  const std::uint64_t starts = record.texels | (layout.planes > 1 ? layout.plane_pitch() : 0);
  return starts % gpu.attribute(texture_alignment) == 0 &&
         layout.row_pitch % gpu.attribute(texture_row_alignment) == 0 &&
         layout.width <= gpu.attribute(pitched_texture_width) &&
         layout.height <= gpu.attribute(pitched_texture_height) &&
         layout.row_pitch <= gpu.attribute(pitched_texture_pitch);
}

TexelType type_of(image::TexelFormat format) {
  using enum TexelType;
  if (format.kind == image::ChannelKind::real) {
    return format.channel_bytes == 2 ? f16 : f32;
  }
  const std::array types = format.is_signed() ? std::array{s8, s16, s32} : std::array{u8, u16, u32};
  return types.at(std::countr_zero(format.channel_bytes));
}

TextureState state_of(const image::TextureRecord& record, Sampler sampler) {
  using enum AddressMode;
  const bool is_integer = record.layout.format.is_integer();
  TextureState state{.is_linear = sampler.has(Sampler::linear) && !is_integer ? 1 : 0,
                     .border = record.border};
  state.flags |= is_integer ? TextureState::reads_integers : 0;
  state.flags |= sampler.has(Sampler::normalised) ? TextureState::is_normalised : 0;
  for (int axis = 0; axis < 3; ++axis) {
    state.addressing.at(axis) =
        std::array{clamp, border, wrap, mirror}.at(static_cast<int>(sampler.addressing(axis)));
  }
  return state;
}

/// In the order of a plane's units.
std::vector<Sampler> samplers_of(const image::TextureRecord& record) {
  if (record.has_sampler) {
    // Surfaces have the blank one, which a load serves as well as a unit does.
    return record.sampler.bits == 0 ? std::vector<Sampler>() : std::vector{record.sampler};
  }
  std::vector<Sampler> samplers;
  for (const Addressing addressing :
       {Addressing::edge, Addressing::border, Addressing::repeat, Addressing::mirror}) {
    const std::uint32_t bits = Sampler::along(0, addressing) | Sampler::along(1, addressing) |
                               (addressing >= Addressing::repeat ? Sampler::normalised : 0U);
    samplers.insert(samplers.end(), {Sampler{bits}, Sampler{bits | Sampler::linear}});
  }
  return samplers;
}

std::vector<Owned<TextureHandle>> make_units(Gpu& gpu, const image::TextureRecord& record) {
  const image::TextureLayout& layout = record.layout;
  const std::vector<Sampler> samplers = samplers_of(record);
  std::vector<Owned<TextureHandle>> units;
  if (!suits_units(gpu, record) || samplers.size() * layout.planes > most_units) {
    return units;
  }
  for (std::uint64_t plane = 0; plane < layout.planes; ++plane) {
    const PitchedResource resource{
        .start = reinterpret_cast<const void*>(record.texels + (plane * layout.plane_pitch())),
        .texel_type = type_of(layout.format),
        .channels = layout.format.channels(),
        .width = layout.width,
        .height = layout.height,
        .pitch = layout.row_pitch};
    for (const Sampler sampler : samplers) {
      const TextureState state = state_of(record, sampler);
      TextureHandle unit = nullptr;
      if (gpu.driver().cuTexObjectCreate(&unit, &resource, &state, nullptr) != Result::success) {
        log(LogLevel::info, "the driver refuses a texture object, so kernels will sample without");
        return {};
      }
      units.emplace_back(unit, Release<TextureHandle>{&gpu, &Driver::cuTexObjectDestroy});
    }
  }
  return units;
}

}  // namespace

core::Allocation make_texture(Gpu& gpu, GpuMemory& memory, image::TextureRecord record) {
  struct Parts {
    std::vector<Owned<TextureHandle>> units;
    core::Allocation memory;
  };
  const Current current(gpu);
  const auto parts = std::make_shared<Parts>(make_units(gpu, record));

  // The table of units follows the record.
  std::vector<std::uint64_t> words(sizeof record / sizeof(std::uint64_t));
  for (const Owned<TextureHandle>& unit : parts->units) {
    words.push_back(reinterpret_cast<std::uintptr_t>(unit.get()));
  }
  const std::span<const std::byte> bytes = std::as_bytes(std::span(words));
  parts->memory = memory.allocate(bytes.size());
  if (!parts->units.empty()) {
    record.units = reinterpret_cast<std::uintptr_t>(parts->memory.get() + sizeof record);
  }
  std::memcpy(words.data(), &record, sizeof record);
  upload(gpu, parts->memory.get(), bytes, "make a texture");
  return {parts->memory.get(), [parts](std::byte*) { *parts = {}; }};
}

}  // namespace weft::nvidia
