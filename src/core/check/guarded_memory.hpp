#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "core/allocation.hpp"
#include "core/check/history.hpp"
#include "core/check/session.hpp"

/// How the memory that kernels may use gets into the ledger.
namespace weft::check {

/// Memory between wide margins. Once it is given back it counts as freed, and its addresses are not
/// used again for a while. It is aligned as a core::HostHeap's, or to `alignment` if that is more.
core::Allocation allocate(std::shared_ptr<History> history, std::size_t alignment = 1);
/// The same, for the program's call of that name.
core::Allocation allocate(Storage kind, std::size_t bytes, const char* call,
                          std::size_t alignment = 1);

/// Memory from elsewhere, until all of the `lender`'s is recalled.
void lend(const void* lender, std::span<const std::byte> memory, Storage kind);
void recall(const void* lender);

/// These two are for the moment at which a command frees the allocation, or makes it anew.
void mark_freed(const void* start);
void mark_allocated(const void* start);

/// For what the host has written without a command.
void mark_written(const void* start, std::size_t bytes);

}  // namespace weft::check
