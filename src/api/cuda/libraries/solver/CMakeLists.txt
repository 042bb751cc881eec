# cuSOLVER is in one library with cuBLAS, so that the two share a copy of OpenBLAS.
target_sources(weft-dense PRIVATE
  call.cpp cholesky_calls.cpp context_calls.cpp eigen_calls.cpp jacobi_calls.cpp jacobi_info.cpp
  lu_calls.cpp qr_calls.cpp svd_calls.cpp)
target_link_libraries(weft-dense PRIVATE weft_math_solver weft_openblas)
