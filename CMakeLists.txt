cmake_minimum_required(VERSION 3.25)
project(Weft VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Runs OpenCL, CUDA and SYCL programs on CPUs and NVIDIA GPUs")

option(WEFT_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(WEFT_BUILD_TOOLS "Build the weft and weftcc commands" ON)
option(WEFT_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(WEFT_LTO "Optimise the runtime at link time" OFF)
set(WEFT_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize")
set(WEFT_PREBUILT_COMPILER "" CACHE FILEPATH "A weft-compiler to use instead of building one")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CXX_FLAGS MATCHES "-O")
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Kind of build" FORCE)
elseif(NOT PROJECT_IS_TOP_LEVEL)
  # A parent's Debug build is for its own code, and would otherwise slow every kernel's launch.
  add_compile_options(-O2 -g0 -DNDEBUG)
endif()
# With LTO, linking all that uses libweft.so again after each change to it would take minutes.
set(CMAKE_LINK_DEPENDS_NO_SHARED ON)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(WeftTargets)
include(WeftRanks)

add_subdirectory(src)
if(WEFT_BUILD_TOOLS)
  include(WeftCudaHome)
  include(WeftKernels)
  # All that is installed.
  add_custom_target(weft-product)
  add_dependencies(weft-product weft-opencl weft-toolkit weft_command)
endif()
if(NOT PROJECT_IS_TOP_LEVEL)
  include(WeftSubproject)
endif()
if(WEFT_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(WEFT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(WeftInstall)
