find_package(OpenCL REQUIRED)

if(NOT TARGET weftcc OR WEFT_SANITIZE MATCHES fuzzer)
  return()
endif()

# Streams and queues behind one interface.
weft_compile_cuda(kernels comm_test_queues SOURCES kernels.cu
                  FLAGS -I${PROJECT_SOURCE_DIR}/tests -I${PROJECT_SOURCE_DIR}/include)
add_library(comm_test_queues STATIC cuda_queue.cpp opencl_queue.cpp ${kernels})
target_link_libraries(comm_test_queues PUBLIC weft_rank_main weft_test_device weft-cuda
                      OpenCL::OpenCL)
target_precompile_headers(comm_test_queues REUSE_FROM weft_rank_main)
add_dependencies(comm_test_queues weft-compiler weft-opencl)

weft_add_rank_program(comm_queues_test
  SOURCES cuda_test.cpp graph_test.cpp opencl_test.cpp order_test.cpp LIBRARIES comm_test_queues)
set(program $<TARGET_FILE:comm_queues_test> --gtest_brief=1)
set(all_but_soak ENVIRONMENT WEFT_CPU_DEVICES=2 COMMAND ${program} --gtest_filter=-Soak.*)
weft_add_rank_tests(comm_queues_test DEVICE RANKS 1 2 SETUPS shm+ucx ${all_but_soak})
weft_add_rank_tests(comm_queues_test DEVICE RANKS 3 SETUPS plain ${all_but_soak})
weft_add_rank_tests(comm_queues_test RANKS 1 2 3 5 SETUPS ${every_setup} ${all_but_soak})
weft_add_rank_tests(comm_kernel_fault DEVICE RANKS 1 SETUPS shm+mpi
                    COMMAND ${program} --gtest_filter=AKernelThatFaults.*)
add_dependencies(device-suite-ranks comm_queues_test)
weft_add_rank_tests(comm_replay_soak LONG RANKS 2 3 SETUPS shm+ucx tcp plain TIMEOUT 1800
                    COMMAND ${program} --gtest_filter=Soak.*)

weft_compile_sycl(objects comm_sycl_test SOURCES sycl_test.cpp FLAGS -I${PROJECT_SOURCE_DIR}/tests)
weft_add_rank_program(comm_sycl_test SOURCES ${objects} LIBRARIES weft-sycl)
weft_add_rank_tests(comm_sycl_test DEVICE RANKS 1 2 SETUPS shm+ucx)
weft_add_rank_tests(comm_sycl_test RANKS 3 SETUPS tcp shm+mpi plain)
add_dependencies(device-suite-ranks comm_sycl_test)

if(NOT WEFT_SANITIZE)
  weft_compile_cuda(move wave_example SOURCES ${PROJECT_SOURCE_DIR}/examples/wave/move.cu)
  weft_add_sycl_program(wave_example SOURCES ${PROJECT_SOURCE_DIR}/examples/wave/wave.cpp
                        LIBRARIES weft-comm weft-cuda weft-interop OpenCL::OpenCL)
  target_sources(wave_example PRIVATE ${move})
  weft_add_rank_tests(wave_example DEVICE RANKS 1 2 SETUPS shm+mpi
                      COMMAND $<TARGET_FILE:wave_example>)
  add_dependencies(device-suite-ranks wave_example)
endif()
