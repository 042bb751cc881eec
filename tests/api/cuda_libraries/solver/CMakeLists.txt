weft_add_library_test(cusolver_test weft-dense
  SOURCES call_test.cpp eigen_test.cpp linear_test.cpp orthogonal_test.cpp reference.cpp)
