# What `weft check` finds in whole programs. tests/tools/check has the command's own tests.

if(WEFT_SANITIZE MATCHES fuzzer)
  return()
endif()
add_subdirectory(planted)

# The rest are correct programs, which a false report would fail.
if(WEFT_SANITIZE)
  return()
endif()
set(check $<TARGET_FILE:weft_command> check)

foreach(example IN ITEMS mandelbulb heat_example coral_example)
  if(TARGET ${example})
    weft_add_command_test(checked.${example} LONG COMMAND ${check} $<TARGET_FILE:${example}>)
  endif()
endforeach()

foreach(example IN ITEMS wave_example halo_example poisson_example)
  if(TARGET ${example})
    weft_add_rank_tests(checked.${example} LONG RANKS 1 3 SETUPS shm+mpi
                        COMMAND ${check} $<TARGET_FILE:${example}>)
  endif()
endforeach()

# Kernels with checks must still give the right answers. The cases left out misbehave on purpose.
foreach(suite IN ITEMS cuda_language_test cuda_model_test inline_ptx_test sycl_kernels_test)
  weft_add_command_test(checked.${suite} LONG ENVIRONMENT WEFT_CPU_DEVICES=2
    COMMAND ${check} --skip leaks $<TARGET_FILE:${suite}> --gtest_brief=1
            --gtest_filter=-Faults.*:*FromALaneThatIsElsewhere*:*BarriersInTwoBranches*)
endforeach()

set(clbench ${CMAKE_CURRENT_BINARY_DIR}/clbench)
weft_add_command_test(checked.clbench.build LONG
  COMMAND make --silent -C ${PROJECT_SOURCE_DIR}/bench/clbench OUT=${clbench})
weft_add_command_test(checked.clbench LONG COMMAND ${check} ${clbench}/clbench)
set_tests_properties(checked.clbench.build PROPERTIES FIXTURES_SETUP clbench)
set_tests_properties(checked.clbench PROPERTIES FIXTURES_REQUIRED clbench)

# These tests of piglit do go out of bounds.
set(faulty atomic_int64_cmpxchg-local bswap clz-optimizations constant-load pyrit-wpa-psk
           vload@vload.*-local vload@vload.*-private)
list(JOIN faulty "|" faulty)
# Those of the built-in functions would take most of the time, and all have one form.
weft_add_command_test(checked.piglit LONG TIMEOUT 3600
  COMMAND ${check} ${Python3_EXECUTABLE} ${PROJECT_SOURCE_DIR}/tests/outside/run_suite.py piglit
          "^program@execute@(?!builtin@|${faulty})")
