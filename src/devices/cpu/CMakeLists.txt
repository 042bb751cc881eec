weft_add_layer(weft_cpu_device
  SOURCES code_files.cpp command_jobs.cpp cpu_device.cpp cpu_kernel.cpp fault_handler.cpp
          fibres.cpp group_shape.cpp host_description.cpp host_resources.cpp job.cpp
          kernel_call.cpp kernel_heap.cpp launch_job.cpp load_program.cpp mapping.cpp meetings.cpp
          shared_object.cpp stack_switch.cpp thread_pool.cpp thread_pool_summons.cpp
          transfer_jobs.cpp turn.cpp turn_services.cpp warp_words.cpp workspace.cpp
          check/attendance.cpp check/checker.cpp check/clocks.cpp check/object.cpp
          check/objects.cpp check/races.cpp check/reporter.cpp check/services.cpp check/touches.cpp
  USES weft_core)
target_link_libraries(weft_cpu_device PRIVATE ${CMAKE_DL_LIBS})
