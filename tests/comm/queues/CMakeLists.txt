find_package(OpenCL REQUIRED)

weft_add_rank_program(comm_queues_test
  SOURCES cuda_queue.cpp cuda_test.cpp graph_test.cpp opencl_queue.cpp opencl_test.cpp order_test.cpp
  CUDA_SOURCES kernels.cu
  LIBRARIES weft OpenCL::OpenCL
  DEPENDS weft-opencl)

if(TARGET comm_queues_test)
  set(program $<TARGET_FILE:comm_queues_test> --gtest_brief=1)
  weft_add_rank_tests(comm_queues_test RANKS 1 2 3 5 SETUPS ${every_setup}
                      ENVIRONMENT WEFT_CPU_DEVICES=2 COMMAND ${program} --gtest_filter=-Soak.*)
  weft_add_rank_tests(comm_replay_soak LONG RANKS 2 3 SETUPS shm+ucx tcp plain TIMEOUT 1800
                      COMMAND ${program} --gtest_filter=Soak.*)
endif()
