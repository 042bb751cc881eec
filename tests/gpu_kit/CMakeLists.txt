weft_add_command_test(gpu_kit_runner_test
  COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/runner_test.py)
