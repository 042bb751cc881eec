weft_add_test(gs_tour_test
  SOURCES tour_test.cpp ${PROJECT_SOURCE_DIR}/src/gather_scatter/planning/tour.cpp)
weft_add_test(gs_sorted_ids_test SOURCES sorted_ids_test.cpp LIBRARIES weft_gather_scatter)

weft_add_rank_program(gs_test SOURCES refusal_test.cpp results_test.cpp support.cpp timing_test.cpp)
weft_add_rank_tests(gs_test RANKS 1 2 3 5 SETUPS shm+ucx plain ENVIRONMENT WEFT_CPU_THREADS=2)
weft_add_rank_tests(gs_test RANKS 3 SETUPS ucx tcp shm+mpi mpi)
weft_add_rank_tests(gs_test RANKS 2 8 SETUPS ucx tcp shm+mpi mpi LONG)
# So many neighbours have the methods timed, and the puts made by several threads.
weft_add_rank_tests(gs_crowd RANKS 17 SETUPS mpi ENVIRONMENT WEFT_CPU_THREADS=2
                    COMMAND $<TARGET_FILE:gs_test> --gtest_brief=1 --gtest_filter=Methods.*)
weft_add_rank_tests(gs_crowd RANKS 64 SETUPS shm+ucx shm+mpi LONG TIMEOUT 900
                    COMMAND $<TARGET_FILE:gs_test> --gtest_brief=1
                            --gtest_filter=Methods.*:Timing.Random*:*Hub*:*Reach*)

if(TARGET comm_test_queues)
  weft_add_rank_program(gs_queue_test SOURCES queue_test.cpp support.cpp LIBRARIES comm_test_queues)
  weft_add_rank_tests(gs_queue_test DEVICE RANKS 1 3 SETUPS shm+ucx plain
                      ENVIRONMENT WEFT_CPU_DEVICES=2)
  add_dependencies(device-suite-ranks gs_queue_test)
  weft_add_rank_tests(gs_queue_test RANKS 2 5 SETUPS ucx tcp shm+mpi mpi LONG
                      ENVIRONMENT WEFT_CPU_DEVICES=2)
endif()

if(NOT WEFT_SANITIZE)
  foreach(row IN ITEMS "direct;holds" "staged;holds;-DSTAGED" "one_way;holds;-DONE_WAY"
                       "one_way_with_no_empty_slabs;fails;-DONE_WAY;-DSILENT")
    list(POP_FRONT row name)
    weft_add_command_test(gs_model.${name} LABELS comm LONG
                          COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_model.sh ${row})
  endforeach()
endif()

add_subdirectory(gslib)

# It is built as users build it, and so without a sanitizer's runtime.
if(TARGET weftcc AND NOT WEFT_SANITIZE)
  weft_add_command_test(gs_example LABELS comm TIMEOUT 600 COMMAND ${Python3_EXECUTABLE}
    ${CMAKE_CURRENT_SOURCE_DIR}/example_test.py $<TARGET_FILE:weftcc> ${WEFT_LAUNCH}
    ${WEFT_HAS_UCX} ENVIRONMENT MPIEXEC=${MPIEXEC_EXECUTABLE})
  if(WEFT_BUILD_EXAMPLES)
    weft_add_cuda_program(poisson_example SOURCES ${PROJECT_SOURCE_DIR}/examples/poisson.cu
                          FLAGS -O2 LIBRARIES weft-comm ${STB_LIBRARY})
    weft_add_rank_tests(poisson_example DEVICE RANKS 2 SETUPS shm+mpi
                        COMMAND $<TARGET_FILE:poisson_example>)
    add_dependencies(device-suite-ranks poisson_example)
  endif()
endif()
