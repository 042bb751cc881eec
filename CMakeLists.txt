cmake_minimum_required(VERSION 3.25)
project(Weft VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Runs OpenCL programs on a CPU's vector units")

option(WEFT_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(WEFT_BUILD_TOOLS "Build the weft command" ON)
option(WEFT_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(WeftTargets)

add_subdirectory(src)
if(WEFT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
