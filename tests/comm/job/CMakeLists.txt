add_executable(life life.cpp)
target_link_libraries(life PRIVATE weft_common weft-comm weft_mpi)
target_compile_options(life PRIVATE -O0)
set_target_properties(life PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WEFT_TEST_PROGRAM_DIR})
# A forked child, and a rank that fails, leave their communicators as they are.
weft_add_rank_tests(life_test RANKS alone SETUPS shm+ucx shm+mpi
                    COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/life_test.py
                    ENVIRONMENT LIFE=$<TARGET_FILE:life> LSAN_OPTIONS=detect_leaks=0)

if(WEFT_BUILD_TOOLS)
  weft_add_rank_tests(ranks_command_test RANKS alone SETUPS mpi
                      COMMAND ${Python3_EXECUTABLE} ${PROJECT_SOURCE_DIR}/tests/tools/ranks_test.py
                      ENVIRONMENT WEFT_PROGRAM=$<TARGET_FILE:weft_command> HAS_UCX=${WEFT_HAS_UCX})
endif()
