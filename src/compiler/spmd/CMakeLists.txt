add_library(weft_compiler_spmd STATIC
  access.cpp
  bind_work_item.cpp
  busy_items.cpp
  cost.cpp
  crossing_values.cpp
  divergence.cpp
  frame.cpp
  guards.cpp
  inline_calls.cpp
  lanes.cpp
  optimiser.cpp
  plan.cpp
  private_memory.cpp
  report.cpp
  schedule.cpp
  shapes.cpp
  short_vectors.cpp
  simplify.cpp
  split_at_barriers.cpp
  widen.cpp
  widen_atomic.cpp
  widen_instruction.cpp
  widen_memory.cpp
)
weft_use_llvm(weft_compiler_spmd)
target_link_libraries(weft_compiler_spmd PUBLIC weft_compiler_ir)
