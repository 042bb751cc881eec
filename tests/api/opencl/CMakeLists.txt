# These reach Weft as applications do, through the system's ICD loader.
find_package(OpenCL REQUIRED)

add_library(opencl_fixture STATIC fixture.cpp)
target_include_directories(opencl_fixture PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(opencl_fixture PRIVATE -O0)
target_link_libraries(opencl_fixture PUBLIC weft_common OpenCL::OpenCL GTest::gmock)
add_dependencies(opencl_fixture weft-opencl weft-compiler)

weft_add_test(opencl_test DEVICE
  SOURCES command_buffer_test.cpp event_test.cpp image_test.cpp kernel_test.cpp
          many_kernels_test.cpp memory_test.cpp options_test.cpp platform_test.cpp pointer_test.cpp
          program_test.cpp robustness_test.cpp sampling_test.cpp sub_device_test.cpp
  LIBRARIES opencl_fixture weft_image ${CMAKE_DL_LIBS})

find_program(WEFT_SPIRV_ASSEMBLER spirv-as REQUIRED)
add_custom_command(OUTPUT scale.spv DEPENDS scale.spvasm VERBATIM
  COMMAND ${WEFT_SPIRV_ASSEMBLER} --target-env spv1.2 ${CMAKE_CURRENT_SOURCE_DIR}/scale.spvasm
          -o scale.spv)
add_custom_target(spirv_module DEPENDS scale.spv)
weft_add_test(opencl_spirv_test DEVICE SOURCES spirv_test.cpp LIBRARIES opencl_fixture weft_base
  DEPENDS spirv_module ENVIRONMENT WEFT_TEST_SPIRV=${CMAKE_CURRENT_BINARY_DIR}/scale.spv)

weft_add_test(opencl_builtins_test DEVICE TIMEOUT 1800
  SOURCES builtins_test.cpp conversion_test.cpp math_test.cpp
          ${PROJECT_SOURCE_DIR}/tests/compiler/builtins/math_functions.cpp
  LIBRARIES opencl_fixture)

# It takes all the devices at once, so it is not repeated for each.
weft_add_test(opencl_devices_test SOURCES devices_test.cpp LIBRARIES opencl_fixture
  LABELS device ENVIRONMENT WEFT_DEVICE=auto WEFT_CPU_DEVICES=3)
add_dependencies(device-suite opencl_devices_test)
if(NOT WEFT_SANITIZE)  # One context with the CPU and the NVIDIA device, on Weft's own driver.
  weft_add_command_test(opencl_devices_test.ptx COMMAND opencl_devices_test LABELS ptx
    ENVIRONMENT WEFT_DEVICE=auto WEFT_CPU_DEVICES=3 LD_LIBRARY_PATH=$<TARGET_FILE_DIR:weft-driver>)
endif()

weft_add_test(opencl_large_test DEVICE LONG TIMEOUT 1200
  SOURCES large_test.cpp LIBRARIES opencl_fixture)
