weft_add_library_test(cusparse_test weft-sparse
  SOURCES factorisations_test.cpp formats_test.cpp matrices.cpp products_test.cpp solves_test.cpp)
