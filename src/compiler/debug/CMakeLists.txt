add_library(weft_compiler_debug STATIC
  frames.cpp
  lower_kernels.cpp
  variables.cpp
  waits.cpp
)
weft_use_llvm(weft_compiler_debug)
target_link_libraries(weft_compiler_debug PUBLIC weft_compiler_cpu)
