weft_add_test(comm_cards_test SOURCES cards_test.cpp lists_test.cpp LIBRARIES weft_comm LABELS comm)

weft_add_rank_program(comm_ucx_test SOURCES transport_test.cpp)
weft_add_rank_tests(comm_ucx_test RANKS 2 SETUPS ucx tcp ENVIRONMENT WEFT_COMM_LANES=3)

# The puts and gets that RDMA networks get.
weft_add_rank_tests(comm_ucx_one_sided RANKS 2 SETUPS ucx tcp ENVIRONMENT UCX_TCP_PUT_ENABLE=y
                    COMMAND $<TARGET_FILE:comm_test> --gtest_brief=1 --gtest_filter=*Window*:Random*)

# Beside an Open MPI that uses UCX too.
weft_add_rank_tests(comm_ucx_under_mpi RANKS 2 SETUPS ucx
                    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/with_mpi_on_ucx.sh $<TARGET_FILE:comm_test>
                            --gtest_brief=1 --gtest_filter=Communicator*:Random*)
