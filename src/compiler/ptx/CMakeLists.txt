weft_add_device_library(library/driver 70)
weft_add_device_library(library/mailbox 70)
weft_add_device_library(library/work_item 70)
foreach(capability IN ITEMS 70 75 80 90)
  weft_add_device_library(library/forms ${capability})
endforeach()

weft_add_layer(weft_compiler_ptx
  SOURCES
    address_spaces.cpp
    arithmetic.cpp
    atomics.cpp
    cache_advice.cpp
    conversions.cpp
    copies.cpp
    driver_services.cpp
    entries.cpp
    functions.cpp
    gpu_code.cpp
    inline_calls.cpp
    launch.cpp
    link_library.cpp
    lower_kernels.cpp
    optimise.cpp
    orders.cpp
    parameters.cpp
    refusals.cpp
    symbols.cpp
    target.cpp
    ${library}
  USES weft_compiler_frontend weft_compiler_spmd)
weft_use_llvm(weft_compiler_ptx)
set_source_files_properties(link_library.cpp PROPERTIES
  COMPILE_DEFINITIONS WEFT_PTX_LIBRARY="${CMAKE_CURRENT_BINARY_DIR}" OBJECT_DEPENDS "${library}")
