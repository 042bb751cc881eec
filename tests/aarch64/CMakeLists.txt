# Built for the host only so that it is linted and cannot rot.
add_library(ahead_of_time OBJECT ahead_of_time.cpp)
target_link_libraries(ahead_of_time PRIVATE weft_common)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  weft_add_command_test(aarch64_test LONG TIMEOUT 1800
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${PROJECT_BINARY_DIR} ${CMAKE_CURRENT_BINARY_DIR}/cross)
endif()
