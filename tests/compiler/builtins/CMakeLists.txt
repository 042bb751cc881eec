weft_add_test(builtins_test
  SOURCES conversion_test.cpp group_test.cpp math_functions.cpp math_test.cpp printf_test.cpp
  LIBRARIES weft_test_built_program)
weft_add_test(every_float_test SOURCES every_float_test.cpp LIBRARIES weft_test_built_program
              LONG TIMEOUT 1800)

if(NOT WEFT_PREBUILT_COMPILER)
  add_library(weft_test_gpu_model STATIC gpu/instructions.cpp gpu/modelled_program.cpp)
  target_link_libraries(weft_test_gpu_model
    PRIVATE weft_compiler_builtins weft_compiler_ir weft_test_built_program)
  target_include_directories(weft_test_gpu_model PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  set(gpu_math_test
    SOURCES gpu/gpu_math_test.cpp math_functions.cpp ../../cuda_language/references.cpp
    LIBRARIES weft_test_gpu_model weft_test_built_program)
  weft_add_test(gpu_math_test ${gpu_math_test} DEFINITIONS SAMPLES=8192)
  weft_add_test(dense_gpu_math_test ${gpu_math_test} DEFINITIONS SAMPLES=262144 LONG TIMEOUT 900)
endif()
