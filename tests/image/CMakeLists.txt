weft_add_test(encoding_test SOURCES cpu_target_test.cpp encoding_test.cpp LIBRARIES weft_image)
weft_add_fuzzer(encoding_fuzzer SOURCES encoding_fuzzer.cpp LIBRARIES weft_image)
weft_add_fuzzer(print_fuzzer SOURCES print_fuzzer.cpp LIBRARIES weft_image)
