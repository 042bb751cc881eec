# The device suite: the tests that every device must pass, which have the label `device`.
#
# Each is declared once, for the CPU. When ctest starts, it looks for other devices and adds
# NAME.nvidia, NAME.nvidia:1 and so on. The first of a kind goes by the kind, and sees the rest.
#
# NAME.ptx runs on the NVIDIA device too, with Weft's own libcuda.so.1 as the driver. So its kernels
# make a trip through PTX, on any machine. If that device is not found, the test has none and fails.

# A build with a sanitizer leaves out the others, since it does not look into kernels.
set(WEFT_SANITIZED_PTX_TESTS cuda_test cuda_driver_test)

# The PTX for sm_90 has other instructions, so these also run as NAME.ptx90, which is long.
set(WEFT_TESTS_OF_KERNELS cuda_language_test opencl_builtins_test sycl_kernels_test sycl_types_test)

# Builds the suite's programs. Those of several ranks are apart, as they need MPI.
add_custom_target(device-suite)
add_custom_target(device-suite-ranks)

set(WEFT_DEVICE_TESTS_DIR ${PROJECT_BINARY_DIR}/tests/on-other-devices)
file(GENERATE OUTPUT ${WEFT_DEVICE_TESTS_DIR}/find.cmake CONTENT [[
execute_process(COMMAND env WEFT_DEVICE=auto "$<TARGET_FILE:list_devices>"
                OUTPUT_VARIABLE names ERROR_QUIET)
string(REGEX MATCHALL "[a-z]+:[0-9]+" other_devices "${names}")
list(FILTER other_devices EXCLUDE REGEX "^cpu:")
list(TRANSFORM other_devices REPLACE ":0$" "")
]])
set_property(DIRECTORY ${PROJECT_SOURCE_DIR} APPEND
             PROPERTY TEST_INCLUDE_FILES ${WEFT_DEVICE_TESTS_DIR}/find.cmake)

# weft_repeat_on_other_devices(NAME word...)
#
# For the test NAME, whose command is those words and whose properties are all set.
function(weft_repeat_on_other_devices name program)
  if(TARGET ${program})
    add_dependencies(device-suite ${program})
    set(program $<TARGET_FILE:${program}>)
  endif()
  set(command "[==[${program}]==]")
  foreach(word IN LISTS ARGN)
    string(APPEND command " [==[${word}]==]")
  endforeach()
  set(properties "WORKING_DIRECTORY [==[${CMAKE_CURRENT_BINARY_DIR}]==]")
  foreach(property IN ITEMS ENVIRONMENT LABELS TIMEOUT SKIP_RETURN_CODE PASS_REGULAR_EXPRESSION
                            FAIL_REGULAR_EXPRESSION)
    get_test_property(${name} ${property} value)
    if(value)
      string(APPEND properties " ${property} [==[${value}]==]")
    endif()
  endforeach()
  get_test_property(${name} LABELS labels)
  list(APPEND labels ptx)
  if(WEFT_SANITIZE AND NOT name IN_LIST WEFT_SANITIZED_PTX_TESTS)
    list(APPEND labels long)
  endif()
  list(REMOVE_ITEM labels device)
  set(fixture "")
  if(name MATCHES "^opencl_(builtins_)?test$")
    set(fixture "FIXTURES_SETUP opencl_ptx")
  endif()
  set(on_own_driver WEFT_DEVICE=set:nvidia
      LD_LIBRARY_PATH=path_list_prepend:$<TARGET_FILE_DIR:weft-driver>)
  set(script ${WEFT_DEVICE_TESTS_DIR}/${name}.cmake)
  set(as_sm_90 "")
  if(name IN_LIST WEFT_TESTS_OF_KERNELS)
    set(as_sm_90 "add_test(${name}.ptx90 ${command})
set_tests_properties(${name}.ptx90 PROPERTIES ${properties} LABELS [==[ptx;long]==]
                     ENVIRONMENT_MODIFICATION [==[${on_own_driver};WEFT_CPU_CAPABILITY=set:90]==])")
  endif()
  file(GENERATE OUTPUT ${script} CONTENT "
foreach(device IN LISTS other_devices)
  add_test(${name}.\${device} ${command})
  set_tests_properties(${name}.\${device} PROPERTIES ${properties}
                       ENVIRONMENT_MODIFICATION WEFT_DEVICE=set:\${device})
endforeach()
add_test(${name}.ptx ${command})
set_tests_properties(${name}.ptx PROPERTIES ${properties} ${fixture}
                     ENVIRONMENT_MODIFICATION [==[${on_own_driver}]==] LABELS [==[${labels}]==])
${as_sm_90}
")
  set_property(DIRECTORY ${PROJECT_SOURCE_DIR} APPEND PROPERTY TEST_INCLUDE_FILES ${script})
endfunction()
