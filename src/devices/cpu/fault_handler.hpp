#pragma once

#include <optional>

namespace weft::cpu {

struct Fault {
  int signal = 0;
  /// Empty where the processor gives none, as for a misaligned vector.
  std::optional<const void*> address;
};

/// Lets a thread survive a fault in a kernel. Any other goes to the handler that the process had
/// before its first kernel ran.
class Recovery {
 public:
  static Recovery& of_this_thread();

  void* way_out = nullptr;  ///< For weft_abandon_call. Null while no kernel runs.
  std::optional<Fault> fault;

 private:
  Recovery();
};

/// Installs Weft's handlers again if the application has removed them. It costs a system call.
void restore_fault_handlers();

/// Makes sure that the handler has a stack when a kernel on this thread has used up its own.
void prepare_for_stack_overflow();

}  // namespace weft::cpu
