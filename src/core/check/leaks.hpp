#pragma once

namespace weft::check {

/// For a process that has made something which it must free. Any other never looks for leaks, so a
/// forked child that only exits takes none of the locks that its parent's threads held.
void expect_leaks();

/// Once for each place that made memory or buffers which are still there.
void report_leaks() noexcept;

}  // namespace weft::check
