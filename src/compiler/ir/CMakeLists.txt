add_library(weft_compiler_ir STATIC
  bitcode.cpp
  building.cpp
  dynamic_variables.cpp
  guard_divisions.cpp
  intrinsics.cpp
  line_tables.cpp
  link_needed.cpp
  managed_variables.cpp
  prune.cpp retype.cpp
  sources.cpp
  specialise.cpp
  verify.cpp
)
weft_use_llvm(weft_compiler_ir)
