find_package(OpenCL REQUIRED)
find_package(nlohmann_json 3 REQUIRED)

weft_add_test(trace_merge_test SOURCES merge_test.cpp LIBRARIES weft_timeline)
weft_add_test(trace_settings_test SOURCES settings_test.cpp LIBRARIES weft-cuda)
weft_add_fuzzer(trace_journal_fuzzer SOURCES journal_fuzzer.cpp
                LIBRARIES weft_timeline nlohmann_json::nlohmann_json)
target_include_directories(trace_journal_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/tests)
if(WEFT_SANITIZE MATCHES fuzzer)
  return()
endif()

function(add_program_to_trace name)
  add_executable(trace_${name} ${name}.cpp)
  target_link_libraries(trace_${name} PRIVATE weft_common ${ARGN})
  target_compile_options(trace_${name} PRIVATE -O0)
  set_target_properties(trace_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WEFT_TEST_PROGRAM_DIR})
endfunction()

function(add_trace_test name script)
  weft_add_command_test(${name} ${ARGN}
    COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/${script}
    ENVIRONMENT WEFT_PROGRAM=$<TARGET_FILE:weft_command> TEST_PROGRAMS=${WEFT_TEST_PROGRAM_DIR}
                MPIEXEC=${MPIEXEC_EXECUTABLE})
endfunction()

add_program_to_trace(opencl_program OpenCL::OpenCL)
weft_add_cuda_program(trace_cuda_program SOURCES cuda_program.cu
                      LIBRARIES weft-cuda-driver weft-fft weft-nvrtc)
add_trace_test(trace_test trace_test.py)
if(NOT WEFT_SANITIZE)  # LTTng's threads and locks are not built for a sanitizer.
  add_trace_test(trace_lttng_test lttng_test.py)
endif()
if(TARGET weft-comm)
  add_program_to_trace(ranks_program weft-comm)
  add_trace_test(trace_ranks_test ranks_test.py LABELS comm)
endif()
