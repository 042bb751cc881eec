weft_add_layer(weft_core
  SOURCES address_table.cpp address_zones.cpp allocation.cpp buffer.cpp callback_thread.cpp
          command.cpp command_name.cpp device.cpp device_key.cpp device_uuid.cpp event.cpp
          executable_graph.cpp fault_signals.cpp fork.cpp graph.cpp graph_dot.cpp host_call.cpp
          host_heap.cpp memory_tools.cpp observer.cpp plan.cpp pointer_memory.cpp poller.cpp
          pool.cpp queue.cpp recycler.cpp residency.cpp shared_pages.cpp stream_copy.cpp sync.cpp
          task.cpp task_pipeline.cpp texture.cpp
  USES weft_image)
find_path(VALGRIND_INCLUDE_DIR valgrind/memcheck.h REQUIRED)
target_include_directories(weft_core SYSTEM PRIVATE ${VALGRIND_INCLUDE_DIR})
add_subdirectory(check)
add_subdirectory(dump)
