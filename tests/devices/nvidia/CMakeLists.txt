add_library(old_driver MODULE old_driver.cpp)
target_link_libraries(old_driver PRIVATE weft_common)
set_target_properties(old_driver PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${WEFT_TEST_PROGRAM_DIR})

weft_add_test(nvidia_device_test
  SOURCES commands_test.cpp mailbox_test.cpp order_test.cpp simulated_driver.cpp survey_test.cpp
  LIBRARIES weft DEPENDS old_driver DEFINITIONS OLD_DRIVER="$<TARGET_FILE:old_driver>")
weft_add_fuzzer(mailbox_fuzzer SOURCES mailbox_fuzzer.cpp LIBRARIES weft_nvidia_device)
