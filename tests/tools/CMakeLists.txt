weft_add_command_test(command_test
  COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/command_test.py
  ENVIRONMENT WEFT_PROGRAM=$<TARGET_FILE:weft_command>)

add_subdirectory(weftcc)
add_subdirectory(trace)
add_subdirectory(check)
