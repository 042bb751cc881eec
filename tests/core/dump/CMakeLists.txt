weft_add_test(dump_test SOURCES dump_test.cpp LIBRARIES weft weft-cuda)
