# How tests of several ranks are declared.

set(WEFT_LAUNCH ${CMAKE_CURRENT_LIST_DIR}/launch.sh CACHE INTERNAL "")

add_library(weft_rank_main STATIC ${CMAKE_CURRENT_LIST_DIR}/main.cpp)
target_include_directories(weft_rank_main PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(weft_rank_main PUBLIC -O0)
target_link_libraries(weft_rank_main PUBLIC weft_common weft-comm weft_mpi GTest::gmock)
target_precompile_headers(weft_rank_main PRIVATE <gmock/gmock.h> <fmt/core.h> <weft/comm.hpp>
                          <filesystem> <numeric> <random> <thread>)

# weft_add_rank_program(NAME SOURCES file... [LIBRARIES target...])
#
# A GoogleTest program, tests/bin/NAME, with the main of ranks.hpp unless it has its own.
function(weft_add_rank_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE weft_rank_main ${arg_LIBRARIES})
  target_precompile_headers(${name} REUSE_FROM weft_rank_main)
  # An executable is compiled with -fPIE, and a header that was precompiled with -fPIC must match.
  target_compile_options(${name} PRIVATE -fPIC)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE OFF LINKER_LANGUAGE CXX
                        RUNTIME_OUTPUT_DIRECTORY ${WEFT_TEST_PROGRAM_DIR})
endfunction()

# weft_add_rank_tests(NAME RANKS count... SETUPS setup... [COMMAND word...] [LONG] [DEVICE]
#                     [TIMEOUT seconds] [ENVIRONMENT NAME=VALUE...])
#
# The tests NAME.SETUP.COUNT, for counts and setups as launch.sh knows them. Each runs COMMAND, or
# else the rank program NAME. Setups that need UCX are skipped if Weft is built without it.
# The first declaration of a name counts, so one with DEVICE can come before a wider one without.
function(weft_add_rank_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "LONG;DEVICE" "TIMEOUT" "RANKS;SETUPS;COMMAND;ENVIRONMENT")
  if(NOT arg_COMMAND)
    set(arg_COMMAND $<TARGET_FILE:${name}> --gtest_brief=1)
  endif()
  set(device "")
  if(arg_DEVICE)
    set(device DEVICE)
  endif()
  set(labels comm)
  if(arg_LONG)
    list(APPEND labels long)
  endif()
  foreach(setup IN LISTS arg_SETUPS)
    foreach(count IN LISTS arg_RANKS)
      if(TEST ${name}.${setup}.${count})
        continue()
      endif()
      set(command ${WEFT_LAUNCH} ${count} ${setup} ${arg_COMMAND})
      if(setup MATCHES "ucx|tcp" AND NOT WEFT_HAS_UCX)
        set(command sh -c "echo Weft is built without UCX. && exit 77")
      endif()
      weft_add_command_test(${name}.${setup}.${count} ${device} COMMAND ${command}
                            LABELS ${labels} TIMEOUT ${arg_TIMEOUT}
                            ENVIRONMENT MPIEXEC=${MPIEXEC_EXECUTABLE} ${arg_ENVIRONMENT})
    endforeach()
  endforeach()
endfunction()
