weft_add_rank_program(comm_connections_test SOURCES connection_test.cpp listener_test.cpp support.cpp)

# A listener must keep to its own card, whatever UCX is allowed.
weft_add_rank_tests(comm_connections_test RANKS alone SETUPS ucx
                    COMMAND env UCX_NET_DEVICES=all $<TARGET_FILE:comm_connections_test> --gtest_brief=1)

# UCX 1.13 cannot use ::1, so this makes an address that it can.
weft_add_rank_tests(comm_connections_ipv6 RANKS alone SETUPS ucx
                    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/with_ipv6.sh
                            $<TARGET_FILE:comm_connections_test> --gtest_filter=*Ipv6*)
