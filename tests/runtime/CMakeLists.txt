add_executable(fake_compiler fake_compiler.cpp)
target_link_libraries(fake_compiler PRIVATE weft_image)
set_target_properties(fake_compiler PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WEFT_TEST_PROGRAM_DIR})

weft_add_test(compiler_client_test
  SOURCES compiler_client_test.cpp kernel_cache_test.cpp node_share_test.cpp
  LIBRARIES weft DEPENDS fake_compiler
  DEFINITIONS FAKE_COMPILER="$<TARGET_FILE:fake_compiler>")
