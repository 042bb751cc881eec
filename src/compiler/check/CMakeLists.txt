add_library(weft_compiler_check STATIC
  accesses.cpp
  describe.cpp
  meetings.cpp
  partial_accesses.cpp
  phases.cpp
  prepare.cpp
  roots.cpp
  shared_memory.cpp
  sites.cpp
  variables.cpp
)
weft_use_llvm(weft_compiler_check)
target_link_libraries(weft_compiler_check PUBLIC weft_compiler_spmd)
