#pragma once

#include <csignal>

/// Handlers of faults that share their signals with those of the application and its libraries.
namespace weft::core {

using FaultHandler = void (*)(int signal, siginfo_t* info, void* context);

/// Notes in `displaced` what it replaces, unless that is `handler` itself.
void install_fault_handler(int signal, FaultHandler handler, struct sigaction& displaced);

/// For a handler whose signal is not its own. Does what would have happened without it.
void pass_on_fault(struct sigaction& displaced, int signal, siginfo_t* info, void* context);

/// Test frameworks put back the handler that they found, which removes Weft's. This says whether
/// SIGSEGV has none or `displaced`. Any other may pass signals on to Weft's, which must not be
/// installed again and pass them back.
bool fault_handler_was_removed(void (*displaced)(int));

}  // namespace weft::core
