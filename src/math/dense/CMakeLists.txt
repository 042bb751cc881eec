# OpenBLAS is linked in privately. Weft's copy can then do without threads of its own, and the
# application's keeps them. Debian's serial build has no locks, so it will not do.
find_library(WEFT_OPENBLAS libopenblas.a PATH_SUFFIXES openblas-pthread REQUIRED)
find_path(WEFT_CBLAS_HEADERS cblas.h PATH_SUFFIXES openblas-pthread openblas REQUIRED)
find_library(WEFT_LAPACKE liblapacke.a REQUIRED)
find_library(WEFT_FORTRAN_RUNTIME libgfortran.so.5 REQUIRED)

add_library(weft_openblas INTERFACE)
target_sources(weft_openblas INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/openblas_setup.cpp)
target_include_directories(weft_openblas SYSTEM INTERFACE ${WEFT_CBLAS_HEADERS})
target_link_libraries(weft_openblas INTERFACE ${WEFT_LAPACKE} ${WEFT_OPENBLAS} ${WEFT_FORTRAN_RUNTIME})
target_link_options(weft_openblas INTERFACE
  LINKER:--wrap=getenv,--wrap=blas_memory_alloc,--wrap=blas_memory_free)

# Whatever links this must link weft_openblas too.
weft_add_math(weft_math_dense
  SOURCES elementwise.cpp level1.cpp level2.cpp level3.cpp matmul.cpp operand.cpp)
target_include_directories(weft_math_dense SYSTEM PRIVATE ${WEFT_CBLAS_HEADERS})
