weft_add_test(core_test SOURCES placement_test.cpp queue_test.cpp LIBRARIES weft)
