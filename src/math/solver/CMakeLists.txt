find_path(WEFT_LAPACKE_HEADERS lapacke.h REQUIRED)

# Whatever links this must link weft_openblas too.
weft_add_math(weft_math_solver
  SOURCES cholesky.cpp eigen.cpp jacobi.cpp lu.cpp qr.cpp svd.cpp USES weft_math_dense)
target_include_directories(weft_math_solver SYSTEM PRIVATE ${WEFT_LAPACKE_HEADERS})
# Wide vectors pass only between functions that are inlined, so no calling convention is at stake.
set_source_files_properties(jacobi.cpp PROPERTIES COMPILE_OPTIONS -Wno-psabi)

# Only LAPACK calls the hooks, and it is linked too late to draw them out of an archive.
target_sources(weft_math_solver INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/lapack_hooks.cpp)
foreach(routine IN ITEMS sgemm dgemm cgemm zgemm sgemv dgemv cgemv zgemv xerbla)
  target_link_options(weft_math_solver INTERFACE LINKER:--wrap=${routine}_)
endforeach()
