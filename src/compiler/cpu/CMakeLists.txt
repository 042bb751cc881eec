add_library(weft_compiler_cpu STATIC
  computed_gotos.cpp
  control.cpp
  entry_point.cpp
  fibre_entry_point.cpp
  launch_arguments.cpp
  local_atomics.cpp
  lower_kernels.cpp
  optimise.cpp
  retarget.cpp
  scopes.cpp
  stack_bound.cpp
  sweep.cpp
)
weft_use_llvm(weft_compiler_cpu)
target_link_libraries(weft_compiler_cpu PUBLIC weft_compiler_check weft_compiler_spmd)

# What follows lowering: from optimised IR to a shared object.
weft_add_layer(weft_compiler_native
  SOURCES bind_math.cpp directed_fma.cpp emit.cpp flush_denormals.cpp inline_math.cpp
          libm.cpp native_code.cpp shared_object.cpp sleef.cpp variables.cpp
  USES weft_compiler_cpu weft_compiler_debug weft_compiler_ptx_reader)
weft_use_llvm(weft_compiler_native)
