weft_add_test(sycl_frontend_test
  SOURCES execution_test.cpp kernels_test.cpp link_test.cpp restrictions_test.cpp
  LIBRARIES weft_test_built_program)

# The rewriter needs no LLVM, so builds that leave out the compiler check it too.
set(folder ${PROJECT_SOURCE_DIR}/src/compiler/frontend/sycl)
set(rewriter ${folder}/attributes.cpp ${folder}/tokens.cpp)
weft_add_test(sycl_attributes_test SOURCES attributes_test.cpp ${rewriter})
weft_add_fuzzer(sycl_attributes_fuzzer SOURCES attributes_fuzzer.cpp ${rewriter}
                ARGUMENTS -dict=${CMAKE_CURRENT_SOURCE_DIR}/attributes.dict)
