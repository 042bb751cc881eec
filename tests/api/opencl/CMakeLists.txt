# These reach Weft as applications do, through the system's ICD loader.
find_package(OpenCL REQUIRED)

weft_add_test(opencl_test
  SOURCES event_test.cpp fixture.cpp kernel_test.cpp memory_test.cpp platform_test.cpp
          program_test.cpp robustness_test.cpp
  LIBRARIES OpenCL::OpenCL weft_image ${CMAKE_DL_LIBS}
  DEPENDS weft-opencl weft-compiler)

weft_add_test(opencl_devices_test
  SOURCES devices_test.cpp fixture.cpp
  LIBRARIES OpenCL::OpenCL
  DEPENDS weft-opencl weft-compiler
  ENVIRONMENT WEFT_CPU_DEVICES=3)

weft_add_test(opencl_large_test LONG
  SOURCES fixture.cpp large_test.cpp
  LIBRARIES OpenCL::OpenCL
  DEPENDS weft-opencl weft-compiler)
