# The reference's loops are all that is worth optimising.
add_library(cublas_reference OBJECT reference.cpp)
target_include_directories(cublas_reference PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(cublas_reference PRIVATE weft_common weft-cuda GTest::gmock)

weft_add_library_test(cublas_test weft-dense
  SOURCES gemm_test.cpp handle_test.cpp level1_test.cpp level2_test.cpp level3_test.cpp lt_test.cpp
          $<TARGET_OBJECTS:cublas_reference>)
