weft_add_sycl_test(sycl_test DEVICE SOURCES image_test.cpp memory_test.cpp queue_test.cpp
  LIBRARIES weft_test_device ENVIRONMENT WEFT_CPU_DEVICES=2)

weft_add_sycl_test(sycl_graph_test DEVICE SOURCES graph_test.cpp)

find_package(OpenCL REQUIRED)
weft_add_sycl_test(interop_test DEVICE SOURCES interop_test.cpp
  LIBRARIES weft-cuda weft-interop OpenCL::OpenCL ENVIRONMENT WEFT_CPU_DEVICES=2)
if(TARGET interop_test)
  weft_compile_cuda(kernels interop_test SOURCES interop_kernels.cu)
  target_sources(interop_test PRIVATE ${kernels})
endif()
