weft_add_test(base_test SOURCES file_test.cpp settings_test.cpp LIBRARIES weft_base)
weft_add_fuzzer(settings_fuzzer SOURCES settings_fuzzer.cpp LIBRARIES weft_base
                ARGUMENTS -dict=${CMAKE_CURRENT_SOURCE_DIR}/settings.dict)
