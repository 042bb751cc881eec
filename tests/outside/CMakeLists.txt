# Test suites that others wrote, as Debian packages them.

weft_add_command_test(piglit LONG TIMEOUT 3600
  COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/run_suite.py piglit)
weft_add_command_test(pyopencl LONG TIMEOUT 7200
  COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/run_suite.py pyopencl)
