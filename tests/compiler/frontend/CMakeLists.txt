weft_add_test(frontend_test
  SOURCES build_test.cpp dependencies_test.cpp link_test.cpp native_code_test.cpp
  LIBRARIES weft_test_built_program)
weft_add_cuda_test(cuda_frontend_test DEVICE SOURCES cuda_test.cu)

# The parser needs no LLVM, so builds that leave out the compiler check it too.
set(options ${PROJECT_SOURCE_DIR}/src/compiler/frontend/options.cpp)
weft_add_test(options_test SOURCES options_test.cpp ${options} LIBRARIES weft_image)
weft_add_fuzzer(options_fuzzer SOURCES options_fuzzer.cpp ${options} LIBRARIES weft_image
                ARGUMENTS -dict=${CMAKE_CURRENT_SOURCE_DIR}/options.dict)

if(NOT WEFT_PREBUILT_COMPILER)
  add_subdirectory(passes)
endif()
