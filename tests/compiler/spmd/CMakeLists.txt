weft_add_test(spmd_test SOURCES every_width_test.cpp report_test.cpp
  LIBRARIES weft_test_built_program)

# With shuffling on, GoogleTest counts the seed up for each repeat.
set(seeds GTEST_SHUFFLE=1 GTEST_BREAK_ON_FAILURE=1)
weft_add_test(random_kernel_test
  SOURCES
    random/expressions.cpp
    random/group_statements.cpp
    random/random_kernel_test.cpp
    random/random_loop_test.cpp
    random/statements.cpp
  LIBRARIES weft_test_built_program
  ENVIRONMENT ${seeds} GTEST_RANDOM_SEED=1 GTEST_REPEAT=6)
weft_add_command_test(random_kernel_soak COMMAND random_kernel_test --gtest_brief=1 LONG TIMEOUT 1800
  ENVIRONMENT ${seeds} GTEST_RANDOM_SEED=100 GTEST_REPEAT=60)

if(NOT WEFT_PREBUILT_COMPILER)
  add_subdirectory(passes)
endif()
