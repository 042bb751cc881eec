weft_add_test(check_memory_test SOURCES finding_test.cpp ledger_test.cpp written_bytes_test.cpp
              LIBRARIES weft ENVIRONMENT WEFT_CHECK=all)
weft_add_fuzzer(finding_fuzzer SOURCES finding_fuzzer.cpp LIBRARIES weft)
