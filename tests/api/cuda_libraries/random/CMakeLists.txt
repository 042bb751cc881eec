weft_add_library_test(curand_test weft-random
  SOURCES calls_test.cpp device_api_test.cpp nvidia_test.cpp pseudo_test.cpp sobol_test.cpp)
target_link_libraries(curand_test PRIVATE ${CMAKE_DL_LIBS})
if(TARGET weftcc)
  target_sources(curand_test PRIVATE nvrtc_test.cpp)
  target_link_libraries(curand_test PRIVATE weft-nvrtc)
  add_dependencies(curand_test weftcc weft-compiler)
endif()

weft_add_cuda_test(curand_kernel_test DEVICE SOURCES kernel_test.cu)
