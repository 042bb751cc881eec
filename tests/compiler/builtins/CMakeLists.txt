weft_add_test(builtins_test
  SOURCES conversion_test.cpp group_test.cpp math_functions.cpp math_test.cpp printf_test.cpp
  LIBRARIES weft_test_built_program)
weft_add_test(every_float_test SOURCES every_float_test.cpp LIBRARIES weft_test_built_program
              LONG TIMEOUT 1800)
