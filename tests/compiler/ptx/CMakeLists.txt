weft_add_test(gpu_code_test SOURCES gpu_code_test.cpp letters_test.cpp
  LIBRARIES weft_test_built_program
  DEFINITIONS FIXTURES="${PROJECT_SOURCE_DIR}/tests/image/fixtures")

add_executable(weft-assemble assemble.cpp)
target_include_directories(weft-assemble PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(weft-assemble PRIVATE weft_common weft_test_built_program)
set_target_properties(weft-assemble PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WEFT_TEST_PROGRAM_DIR})

find_program(WEFT_PTXAS ptxas PATHS /usr/local/cuda ENV CUDA_HOME PATH_SUFFIXES bin
             DOC "NVIDIA's assembler, which checks Weft's PTX")
set(tests ${PROJECT_SOURCE_DIR}/tests)
weft_add_command_test(ptxas_accepts_sources_and_stored_images
  COMMAND weft-assemble ${WEFT_PTXAS} ${tests}/cases ${CMAKE_CURRENT_SOURCE_DIR}/sources
          ${tests}/image/fixtures ${tests}/tools/weftcc/fixtures
          ${PROJECT_SOURCE_DIR}/bench/clbench/cases ${PROJECT_SOURCE_DIR}/examples)

# Each file's "OPT:" comment gives the arguments of `program`, and FileCheck reads what that writes.
function(weft_check_each pattern program)
  find_program(WEFT_FILECHECK FileCheck-22 REQUIRED)
  file(GLOB cases CONFIGURE_DEPENDS ${pattern})
  foreach(case IN LISTS cases)
    cmake_path(GET case FILENAME name)
    weft_add_command_test(ptx.${name}
      COMMAND ${CMAKE_COMMAND} -DOPT=$<TARGET_FILE:${program}> -DFILECHECK=${WEFT_FILECHECK}
              -DCASE=${case} -P ${tests}/compiler/spmd/passes/check.cmake)
  endforeach()
endfunction()

if(WEFT_BUILD_TOOLS)
  weft_check_each(sources/*.cl weft_command)
  weft_check_each(sources/*.cu weftcc)
  weft_add_command_test(ptx_for_a_cpu_is_refused
    COMMAND weft_command build ${tests}/image/fixtures/sample.cl --target avx2 --emit ptx)
  set_tests_properties(ptx_for_a_cpu_is_refused PROPERTIES
                       PASS_REGULAR_EXPRESSION "PTX is for a GPU, and 'avx2' is none")
  weft_add_command_test(ptxas_accepts_test_programs
    COMMAND weft-assemble ${WEFT_PTXAS} ${WEFT_TEST_PROGRAM_DIR} LONG TIMEOUT 1800)
  if(WEFT_PTXAS)
    cmake_path(GET WEFT_PTXAS PARENT_PATH tools)
    weft_add_command_test(registers_are_near_nvccs LONG
      COMMAND ${Python3_EXECUTABLE} ${PROJECT_SOURCE_DIR}/bench/gpu/registers.py
              --weft ${PROJECT_BINARY_DIR} --toolkit ${tools}/..)
  endif()
  # The OpenCL tests hold their kernels as text, and leave them in the cache.
  weft_add_command_test(ptxas_accepts_what_the_suite_builds
    COMMAND weft-assemble ${WEFT_PTXAS} ${PROJECT_BINARY_DIR}/test-cache LONG TIMEOUT 1800)
  set_tests_properties(ptxas_accepts_what_the_suite_builds PROPERTIES FIXTURES_REQUIRED opencl_ptx)
endif()

if(NOT WEFT_PREBUILT_COMPILER)
  add_executable(weft-ptx-opt passes/weft_ptx_opt.cpp)
  weft_use_llvm(weft-ptx-opt)
  target_link_libraries(weft-ptx-opt PRIVATE weft_compiler_ptx)
  set_target_properties(weft-ptx-opt PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WEFT_TEST_PROGRAM_DIR})
  weft_check_each(passes/*.ll weft-ptx-opt)
endif()
