weft_add_math_library(weft-sparse
  SOURCES conversions.cpp cusparse.cpp dense_descriptors.cpp factorisations.cpp operands.cpp
          products.cpp properties.cpp solves.cpp sparse_descriptors.cpp sparse_products.cpp
  USES weft_math_sparse
  LINK_NAMES cusparse)
