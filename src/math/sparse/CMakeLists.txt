weft_add_math(weft_math_sparse SOURCES
  convert.cpp elements.cpp incomplete.cpp pattern.cpp product.cpp schedule.cpp sparse_product.cpp
  triangle.cpp)
