#pragma once

#include <cstddef>

/// The address ranges that the process has set aside for its HostHeaps. Thread-safe.
namespace weft::core::zones {

/// The start of the smallest gap that fits, or null. It is inaccessible until it is given a
/// protection.
std::byte* take(std::size_t bytes);

/// Its pages go back to the system.
void give_back(std::byte* start, std::size_t bytes);

/// Whether `address` is in any zone, taken or not.
bool contain(const void* address);

}  // namespace weft::core::zones
