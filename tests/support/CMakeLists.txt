add_library(weft_test_device STATIC device.cpp twin.cpp)
target_include_directories(weft_test_device PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(weft_test_device PRIVATE -O0)
target_link_libraries(weft_test_device PUBLIC weft GTest::gtest)

add_executable(list_devices list_devices.cpp)
target_link_libraries(list_devices PRIVATE weft)
set_target_properties(list_devices PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WEFT_TEST_PROGRAM_DIR})
add_dependencies(device-suite list_devices)
