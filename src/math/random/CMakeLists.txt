find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_file(WEFT_SOBOL_NUMBERS _sobol_direction_numbers.npz REQUIRED
          PATHS /usr/lib/python3/dist-packages ${Python3_SITEARCH} PATH_SUFFIXES scipy/stats
          DOC "Joe and Kuo's direction numbers, from SciPy (python3-scipy)")
add_custom_command(OUTPUT joe_kuo.def
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/extract_joe_kuo.py
          ${WEFT_SOBOL_NUMBERS} joe_kuo.def
  DEPENDS extract_joe_kuo.py ${WEFT_SOBOL_NUMBERS} VERBATIM)

weft_add_math(weft_math_random
  SOURCES directions.cpp poisson.cpp pseudo.cpp quasi.cpp sequence.cpp shaping.cpp joe_kuo.def)
# The algorithms are those that kernels run, from include/cuda/curand.
target_include_directories(weft_math_random SYSTEM PRIVATE
  ${PROJECT_SOURCE_DIR}/include/cuda ${CMAKE_CURRENT_BINARY_DIR})
# A seed gives the same reals on every CPU, whether or not it can fuse a product with a sum.
target_compile_options(weft_math_random PRIVATE -ffp-contract=off)
