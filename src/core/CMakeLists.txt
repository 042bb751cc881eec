weft_add_layer(weft_core
  SOURCES allocation.cpp buffer.cpp callback_thread.cpp event.cpp fork.cpp host_call.cpp
          queue.cpp residency.cpp sync.cpp task.cpp
  USES weft_image)
