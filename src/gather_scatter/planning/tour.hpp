#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace weft::gs {

/// Two stretches of points that share an id.
using Contact = std::pair<std::uint32_t, std::uint32_t>;

/// An order in which to visit stretches so that those in contact come soon after each other, while
/// their values are still in the cache. It is their own order unless that is much worse.
std::vector<std::uint32_t> plan_tour(std::uint32_t stretches, std::span<const Contact> contacts);

}  // namespace weft::gs
