# cuSOLVER adds its sources to this, so that the two share one copy of OpenBLAS.
weft_add_math_library(weft-dense
  SOURCES arguments.cpp context.cpp copies.cpp gemm.cpp level1.cpp level1_ex.cpp level2.cpp
          level3.cpp lt_descriptors.cpp lt_matmul.cpp lu.cpp products.cpp
  USES weft_math_dense weft_openblas
  LINK_NAMES cublas cublasLt cusolver)
