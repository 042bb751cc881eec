include(harness/RankTests.cmake)

set(every_setup shm+ucx ucx tcp shm+mpi mpi plain)

weft_add_rank_program(comm_test SOURCES
  suite/active_test.cpp suite/closing_test.cpp suite/collective_test.cpp
  suite/communicator_test.cpp suite/event_test.cpp
  suite/message_test.cpp suite/random_test.cpp suite/refusal_test.cpp suite/resource_test.cpp
  suite/stream_test.cpp suite/support.cpp suite/thread_test.cpp suite/window_test.cpp)
weft_add_rank_tests(comm_test RANKS 1 2 3 5 SETUPS ${every_setup})
weft_add_rank_tests(comm_test RANKS 2 4 8 SETUPS shm+tcp shm+plain LONG)
weft_add_rank_tests(comm_soak RANKS 2 5 SETUPS ${every_setup} LONG COMMAND
  $<TARGET_FILE:comm_test> --gtest_brief=1 --gtest_filter=RandomTraffic.*:Threads.* --gtest_repeat=100)

weft_add_rank_program(comm_lifetime_test SOURCES lifetime_test.cpp)
foreach(case NeverCallingMpi StaticOrNeverDestroyed FinalisedByTheProgramButStartedByWeft
             PastMpiFinalize BlockedInMpiRightAfterASend)
  set(run TIMEOUT 120
          COMMAND $<TARGET_FILE:comm_lifetime_test> --gtest_brief=1 --gtest_filter=Lifetime.${case})
  weft_add_rank_tests(comm_lifetime.${case} RANKS 2 SETUPS shm+ucx mpi ${run})
  if(case MATCHES "NeverCallingMpi|PastMpiFinalize")
    weft_add_rank_tests(comm_lifetime.${case} RANKS alone SETUPS shm+ucx mpi ${run})
  endif()
endforeach()

weft_add_rank_program(comm_dump_test SOURCES dump_test.cpp)
weft_add_rank_tests(comm_dump_test RANKS 2 SETUPS shm+mpi ENVIRONMENT WEFT_DUMP_ON_SIGNAL=on)

weft_add_test(comm_function_test SOURCES function_test.cpp LABELS comm)
weft_add_test(comm_pigeonholes_test SOURCES pigeonholes_test.cpp LIBRARIES weft_comm LABELS comm)

weft_add_fuzzer(comm_peer_fuzzer SOURCES peer_fuzzer.cpp LIBRARIES weft_comm
                ARGUMENTS -timeout=20 -max_len=512)

# This is built as users build it, and so without a sanitizer's runtime.
if(TARGET weftcc AND NOT WEFT_SANITIZE)
  weft_add_cuda_program(halo_example SOURCES ${PROJECT_SOURCE_DIR}/examples/halo.cu FLAGS -O2
                        LIBRARIES weft-comm)
  weft_add_rank_tests(comm_example DEVICE RANKS alone 3 SETUPS shm+mpi tcp
                      COMMAND $<TARGET_FILE:halo_example>)
  add_dependencies(device-suite-ranks halo_example)
endif()

add_subdirectory(faults)
add_subdirectory(job)
add_subdirectory(queues)
if(WEFT_HAS_UCX)
  add_subdirectory(connections)
  add_subdirectory(ucx)
endif()
