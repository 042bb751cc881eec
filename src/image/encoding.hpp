#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "image/image.hpp"
#include "image/request.hpp"

/// Images, requests and replies as bytes. A decoder fails with Cause::invalid_image if they are
/// damaged, cut short, of another kind or from a later release.
namespace weft::image {

/// Rises only with a change that earlier releases would misread. Appending a field is not one.
inline constexpr std::uint32_t format_version = 1;

std::string encode(const Image& image);
std::string encode(const Request& request);
std::string encode(const Reply& reply);

Image decode_image(std::string_view bytes);
Request decode_request(std::string_view bytes);
Reply decode_reply(std::string_view bytes);

/// An image in an object or a program has no length beside it, but its first bytes give that.
std::size_t size_of_image(std::string_view start);
std::string_view image_at(const void* start);

}  // namespace weft::image
