find_package(OpenCL REQUIRED)

weft_compile_cuda(cuda soak SOURCES cuda.cu FLAGS -I${PROJECT_SOURCE_DIR}/tests)
weft_compile_sycl(sycl soak SOURCES sycl.cpp FLAGS -I${PROJECT_SOURCE_DIR}/tests)
add_executable(soak main.cpp opencl.cpp ${cuda} ${sycl})
target_include_directories(soak PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(soak PRIVATE weft_common weft-cuda weft-cuda-driver weft-sycl OpenCL::OpenCL)
set_target_properties(soak PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WEFT_TEST_PROGRAM_DIR})
add_dependencies(soak weft-opencl)

weft_add_command_test(soak LONG TIMEOUT 900 COMMAND soak 600)
weft_add_command_test(soak.notices_leaks COMMAND soak 0 leak
                      PRINTS "descriptors: growing" NEVER_PRINTS "flat")
