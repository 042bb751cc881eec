#pragma once

namespace weft::dump {

/// Has each SIGUSR2 call `respond` on a thread of its own, where that may lock and allocate. A
/// handler that the program had before is called as well. For one call only.
void listen(void (*respond)());

/// A forked child has no such thread until this is called. Most children only exec, and some of
/// what they do first needs them to have a single thread.
void keep_listening();

}  // namespace weft::dump
