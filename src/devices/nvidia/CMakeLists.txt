weft_add_layer(weft_nvidia_device
  SOURCES driver.cpp errands.cpp gpu.cpp gpu_clock.cpp gpu_kernel.cpp gpu_memory.cpp lanes.cpp
          load_program.cpp mailbox.cpp nvidia_device.cpp progress.cpp stream.cpp textures.cpp
          transfers.cpp
  USES weft_core)
target_link_libraries(weft_nvidia_device PRIVATE ${CMAKE_DL_LIBS})
if(WEFT_SANITIZE MATCHES undefined AND CMAKE_CXX_COMPILER_ID MATCHES Clang)
  # It has its own names for the driver's types, which UBSan sees when the driver is Weft's.
  target_compile_options(weft_nvidia_device PRIVATE -fno-sanitize=function)
endif()
