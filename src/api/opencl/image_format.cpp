#include "api/opencl/image_format.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <optional>
#include <string_view>

#include "api/opencl/boundary.hpp"
#include "math/short_floats.hpp"

namespace weft::opencl {
namespace {

using image::ChannelKind;
using image::ChannelOrder;

struct Order {
  cl_channel_order name;
  std::string_view channels;  ///< Which of a colour's parts each holds.
};

/// In the order of image::ChannelOrder.
constexpr auto orders = std::to_array<Order>({{CL_R, "r"},
                                              {CL_RG, "rg"},
                                              {CL_RGBA, "rgba"},
                                              {CL_A, "a"},
                                              {CL_RA, "ra"},
                                              {CL_BGRA, "bgra"},
                                              {CL_ARGB, "argb"},
                                              {CL_ABGR, "abgr"},
                                              {CL_INTENSITY, "r"},
                                              {CL_LUMINANCE, "r"}});

struct DataType {
  cl_channel_type name;
  ChannelKind kind;
  std::uint8_t bytes;
};

constexpr auto data_types = std::to_array<DataType>({
    {CL_UNORM_INT8, ChannelKind::unorm, 1},
    {CL_UNORM_INT16, ChannelKind::unorm, 2},
    {CL_SNORM_INT8, ChannelKind::snorm, 1},
    {CL_SNORM_INT16, ChannelKind::snorm, 2},
    {CL_UNSIGNED_INT8, ChannelKind::unsigned_integer, 1},
    {CL_UNSIGNED_INT16, ChannelKind::unsigned_integer, 2},
    {CL_UNSIGNED_INT32, ChannelKind::unsigned_integer, 4},
    {CL_SIGNED_INT8, ChannelKind::signed_integer, 1},
    {CL_SIGNED_INT16, ChannelKind::signed_integer, 2},
    {CL_SIGNED_INT32, ChannelKind::signed_integer, 4},
    {CL_HALF_FLOAT, ChannelKind::real, 2},
    {CL_FLOAT, ChannelKind::real, 4},
});

/// Nothing if the specification does not let the two go together.
std::optional<image::TexelFormat> combine(const Order& order, const DataType& type) {
  const image::TexelFormat format{static_cast<ChannelOrder>(&order - orders.data()), type.kind,
                                  type.bytes};
  const bool is_grey = format.order >= ChannelOrder::intensity;
  const bool is_swizzled = format.order >= ChannelOrder::bgra && !is_grey;
  const bool is_valid = is_grey ? !format.is_integer() : !is_swizzled || type.bytes == 1;
  return is_valid ? std::optional(format) : std::nullopt;
}

std::uint32_t encode_channel(image::TexelFormat format, std::uint32_t bits) {
  const std::int64_t largest = format.largest();
  if (format.kind == ChannelKind::unsigned_integer) {
    return std::min(bits, format.largest());
  }
  if (format.kind == ChannelKind::signed_integer) {
    return std::clamp<std::int64_t>(static_cast<std::int32_t>(bits), ~largest, largest);
  }
  const auto real = std::bit_cast<float>(bits);
  if (format.kind == ChannelKind::real) {
    return format.channel_bytes == 4 ? bits : std::bit_cast<std::uint16_t>(math::Half(real));
  }
  const float fraction =
      std::isnan(real) ? 0 : std::clamp(real, format.is_signed() ? -1.F : 0, 1.F);
  return std::lrint(fraction * static_cast<float>(largest));
}

}  // namespace

std::vector<cl_image_format> supported_formats() {
  std::vector<cl_image_format> formats;
  for (const Order& order : orders) {
    for (const DataType& type : data_types) {
      if (combine(order, type)) {
        formats.push_back({order.name, type.name});
      }
    }
  }
  return formats;
}

image::TexelFormat texel_format_of(const cl_image_format* format) {
  require(format != nullptr, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "image_format is null");
  const auto [order_name, type_name] = *format;
  require(order_name >= CL_R && order_name <= CL_ABGR && type_name >= CL_SNORM_INT8 &&
              type_name <= CL_UNORM_INT_101010_2,
          CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
          "{:#x} and {:#x} are not a channel order and a data type", order_name, type_name);
  const auto* const order = std::ranges::find(orders, order_name, &Order::name);
  const auto* const type = std::ranges::find(data_types, type_name, &DataType::name);
  require(order != orders.end() && type != data_types.end(), CL_IMAGE_FORMAT_NOT_SUPPORTED,
          "Weft has no images of order {:#x} and data type {:#x}. It lacks packed, padded, depth "
          "and sRGB formats",
          order_name, type_name);
  const std::optional<image::TexelFormat> combined = combine(*order, *type);
  if (!combined) {
    refuse(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "order {:#x} does not go with data type {:#x}",
           order_name, type_name);
  }
  return *combined;
}

std::vector<std::byte> encode_texel(image::TexelFormat format, const void* colour) {
  std::array<std::uint32_t, 4> parts{};
  std::memcpy(parts.data(), colour, sizeof parts);
  std::vector<std::byte> texel;
  for (const char channel : orders.at(static_cast<std::size_t>(format.order)).channels) {
    const auto bytes = std::bit_cast<std::array<std::byte, 4>>(
        encode_channel(format, parts.at(std::string_view("rgba").find(channel))));
    texel.insert(texel.end(), bytes.begin(), bytes.begin() + format.channel_bytes);
  }
  return texel;
}

}  // namespace weft::opencl
