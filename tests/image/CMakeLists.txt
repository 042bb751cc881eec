weft_add_test(encoding_test
  SOURCES cpu_target_test.cpp encoding_test.cpp gpu_names_test.cpp LIBRARIES weft_image)
weft_add_fuzzer(encoding_fuzzer SOURCES encoding_fuzzer.cpp LIBRARIES weft_image)
weft_add_fuzzer(print_fuzzer SOURCES print_fuzzer.cpp LIBRARIES weft_image)
weft_add_fuzzer(spirv_fuzzer SOURCES spirv_fuzzer.cpp LIBRARIES weft_image)

if(WEFT_BUILD_TOOLS)
  find_package(OpenCL REQUIRED)
  set(fixtures ${CMAKE_CURRENT_SOURCE_DIR}/fixtures)
  set(fresh_image ${CMAKE_CURRENT_BINARY_DIR}/sample.bin)
  weft_add_test(stored_image_test SOURCES stored_image_test.cpp
    LIBRARIES weft OpenCL::OpenCL DEPENDS weft-opencl weft-compiler weft_command
    DEFINITIONS FIXTURES="${fixtures}" FRESH_IMAGE="${fresh_image}")

  weft_add_command_test(build_fresh_image
    COMMAND weft_command build ${fixtures}/sample.cl -o ${fresh_image})
  weft_add_command_test(fresh_image_needs_no_compiler
    COMMAND stored_image_test --gtest_filter=WeftBuild.* ENVIRONMENT WEFT_COMPILER=/nonexistent)
  set_tests_properties(build_fresh_image PROPERTIES FIXTURES_SETUP fresh_image)
  set_tests_properties(stored_image_test fresh_image_needs_no_compiler
                       PROPERTIES FIXTURES_REQUIRED fresh_image)
endif()
