# How tests are declared. Each runs on the CPU, with a kernel cache inside the build tree, and with
# the build tree's Weft as its only OpenCL platform. Tests labelled `long` run in `make test-long`.

find_package(GTest REQUIRED)
include(WeftDeviceSuite)

set(WEFT_TEST_ENVIRONMENT
    WEFT_DEVICE=cpu
    WEFT_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache
    OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/etc/OpenCL/vendors/)
if(WEFT_SANITIZE)
  # MPI's launcher would load the OpenCL platform, with no sanitizer's runtime for it. And UCX and
  # Open MPI would patch the very functions that a sanitizer intercepts.
  list(APPEND WEFT_TEST_ENVIRONMENT HWLOC_COMPONENTS=-opencl OMPI_MCA_memory=^patcher
       UCX_MEM_EVENTS=no UCX_MEM_MMAP_HOOK_MODE=none)
endif()
set(WEFT_TEST_PROGRAM_DIR ${PROJECT_BINARY_DIR}/tests/bin)

# Holds the precompiled GoogleTest and GoogleMock headers that all tests share.
add_executable(weft_test_headers EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tests/support/headers.cpp)
target_link_libraries(weft_test_headers PRIVATE weft_common GTest::gmock_main)
target_precompile_headers(weft_test_headers PRIVATE <gmock/gmock.h> <gtest/gtest.h> <fmt/core.h>
                          <filesystem> <thread>)
target_compile_options(weft_test_headers PRIVATE -O0)
set_target_properties(weft_test_headers PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WEFT_TEST_PROGRAM_DIR})

# weft_add_command_test(NAME COMMAND word... [LONG] [DEVICE] [LABELS label...] [TIMEOUT seconds]
#                       [ENVIRONMENT NAME=VALUE...] [PRINTS regex] [NEVER_PRINTS regex])
#
# A test that passes if its command exits with 0, or else if it PRINTS what it should, and is
# skipped if it exits with 77. DEVICE puts it in the device suite.
function(weft_add_command_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "LONG;DEVICE" "TIMEOUT;PRINTS;NEVER_PRINTS"
                        "COMMAND;LABELS;ENVIRONMENT")
  if(arg_DEVICE)
    list(APPEND arg_LABELS device)
  endif()
  if(arg_LONG)
    list(APPEND arg_LABELS long)
  endif()
  if(NOT arg_TIMEOUT)
    set(arg_TIMEOUT 600)
  endif()
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
  set_tests_properties(${name} PROPERTIES
                       ENVIRONMENT "${WEFT_TEST_ENVIRONMENT};${arg_ENVIRONMENT}"
                       LABELS "${arg_LABELS}" TIMEOUT ${arg_TIMEOUT} SKIP_RETURN_CODE 77)
  if(arg_PRINTS)
    set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "${arg_PRINTS}")
  endif()
  if(arg_NEVER_PRINTS)
    set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "${arg_NEVER_PRINTS}")
  endif()
  if(arg_DEVICE)
    weft_repeat_on_other_devices(${name} ${arg_COMMAND})
  endif()
endfunction()

# weft_add_test(NAME SOURCES file... [LIBRARIES target...] [DEPENDS target...]
#               [DEFINITIONS NAME=VALUE...] [...as weft_add_command_test])
#
# A GoogleTest program, tests/bin/NAME, that is one CTest test. DEPENDS names what it loads or runs.
function(weft_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "LONG;DEVICE" "TIMEOUT"
                        "SOURCES;LIBRARIES;DEPENDS;DEFINITIONS;LABELS;ENVIRONMENT")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE weft_common ${arg_LIBRARIES} GTest::gmock_main)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name} PRIVATE ${arg_DEFINITIONS})
  target_compile_options(${name} PRIVATE -O0)  # Optimising tests takes longer than running them.
  target_precompile_headers(${name} REUSE_FROM weft_test_headers)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WEFT_TEST_PROGRAM_DIR})
  if(arg_DEPENDS)
    add_dependencies(${name} ${arg_DEPENDS})
  endif()
  if(arg_LONG)
    list(APPEND arg_LABELS long)
  endif()
  set(device "")
  if(arg_DEVICE)
    set(device DEVICE)
  endif()
  weft_add_command_test(${name} ${device} COMMAND ${name} --gtest_brief=1 LABELS ${arg_LABELS}
                        TIMEOUT ${arg_TIMEOUT} ENVIRONMENT ${arg_ENVIRONMENT})
endfunction()

function(weft_add_kernel_program language name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;FLAGS;LIBRARIES")
  cmake_language(CALL weft_compile_${language} objects ${name}
                 SOURCES ${arg_SOURCES} FLAGS ${arg_FLAGS})
  add_executable(${name} ${objects})
  target_link_libraries(${name} PRIVATE weft-${language} ${arg_LIBRARIES})
  set_target_properties(${name} PROPERTIES
                        LINKER_LANGUAGE CXX RUNTIME_OUTPUT_DIRECTORY ${WEFT_TEST_PROGRAM_DIR})
endfunction()

function(weft_add_kernel_test language name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "LONG;DEVICE" "TIMEOUT"
                        "SOURCES;FLAGS;LIBRARIES;DEPENDS;LABELS;ENVIRONMENT")
  if(NOT TARGET weftcc OR WEFT_SANITIZE MATCHES fuzzer)
    return()
  endif()
  weft_add_kernel_program(${language} ${name} SOURCES ${arg_SOURCES}
                          FLAGS -I${PROJECT_SOURCE_DIR}/tests ${arg_FLAGS}
                          LIBRARIES ${arg_LIBRARIES} GTest::gmock_main)
  add_dependencies(${name} weft-compiler ${arg_DEPENDS})
  if(arg_LONG)
    list(APPEND arg_LABELS long)
  endif()
  set(device "")
  if(arg_DEVICE)
    set(device DEVICE)
  endif()
  weft_add_command_test(${name} ${device} COMMAND ${name} --gtest_brief=1 LABELS ${arg_LABELS}
                        TIMEOUT ${arg_TIMEOUT} ENVIRONMENT ${arg_ENVIRONMENT})
endfunction()

# weft_add_cuda_test(NAME SOURCES file... [FLAGS flag...] [...as weft_add_test])
# weft_add_sycl_test(...the same)
#
# As weft_add_test, with sources that weftcc compiles with those FLAGS, and with that runtime.
function(weft_add_cuda_test)
  weft_add_kernel_test(cuda ${ARGN})
endfunction()
function(weft_add_sycl_test)
  weft_add_kernel_test(sycl ${ARGN})
endfunction()

# weft_add_cuda_program(NAME SOURCES file... [FLAGS flag...] [LIBRARIES target...])
# weft_add_sycl_program(...the same)
#
# A program with a main of its own, tests/bin/NAME. Built ahead, it runs where there is no Clang.
function(weft_add_cuda_program)
  weft_add_kernel_program(cuda ${ARGN})
endfunction()
function(weft_add_sycl_program)
  weft_add_kernel_program(sycl ${ARGN})
endfunction()

# weft_add_fuzzer(NAME SOURCES file... [LIBRARIES target...] [ARGUMENTS flag...])
#
# A libFuzzer program, which the `fuzz` preset runs for half a minute. Other builds only compile
# its sources, so that they are linted and cannot rot.
function(weft_add_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;ARGUMENTS")
  if(NOT WEFT_SANITIZE MATCHES fuzzer)
    add_library(${name} OBJECT ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE weft_common ${arg_LIBRARIES})
    return()
  endif()
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE weft_common ${arg_LIBRARIES})
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WEFT_TEST_PROGRAM_DIR})
  add_dependencies(fuzzers ${name})
  weft_add_command_test(${name} COMMAND ${name} -seed=1 -max_total_time=30 -print_funcs=0
                        ${arg_ARGUMENTS}
                        LABELS fuzz)
endfunction()

add_custom_target(fuzzers)
