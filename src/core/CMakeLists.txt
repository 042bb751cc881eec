weft_add_layer(weft_core
  SOURCES allocation.cpp buffer.cpp callback_thread.cpp event.cpp executable_graph.cpp fork.cpp graph.cpp host_call.cpp
          graph_dot.cpp plan.cpp poller.cpp pool.cpp queue.cpp residency.cpp sync.cpp task.cpp
          task_pipeline.cpp address_table.cpp host_heap.cpp shared_pages.cpp
  USES weft_image)
