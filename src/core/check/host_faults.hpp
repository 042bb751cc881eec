#pragma once

#include <cstddef>
#include <string>

#include "core/check/history.hpp"
#include "core/check/session.hpp"

/// The program's calls that free or copy memory. Each `call` is a literal.
namespace weft::check {

/// For a free that the API has accepted.
void note_free(const void* pointer, const char* call);
/// For one that it refuses on account of the pointer, and with that reason.
void report_bad_free(const void* pointer, const char* call, std::string reason);
/// For one that it refuses for any other reason, so that no leak is reported.
void note_attempt_to_free(const void* pointer);

/// For an end of a copy or a fill, or a library's operand, before the API has judged it. `role` is
/// such as "source".
void inspect_transfer(const void* start, std::size_t bytes, const char* role);

/// A fault of the call that this thread is in, if the check of memory is on.
void report_host_fault(Fault fault, const char* call, const History* history, std::string detail);

}  // namespace weft::check
