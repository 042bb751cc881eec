weft_add_layer(weft_nvidia_device
  SOURCES driver.cpp errands.cpp gpu.cpp gpu_clock.cpp gpu_kernel.cpp gpu_memory.cpp lanes.cpp
          load_program.cpp mailbox.cpp nvidia_device.cpp progress.cpp stream.cpp transfers.cpp
  USES weft_core)
target_link_libraries(weft_nvidia_device PRIVATE ${CMAKE_DL_LIBS})
