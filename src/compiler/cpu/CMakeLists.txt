add_library(weft_compiler_cpu STATIC
  retarget.cpp
)
weft_use_llvm(weft_compiler_cpu)
target_link_libraries(weft_compiler_cpu PUBLIC weft_compiler_ir)
