weft_add_rank_program(comm_faults_test SOURCES deadline_test.cpp kill_test.cpp scene.cpp
                      LIBRARIES weft-cuda)

set(namespaces ${CMAKE_CURRENT_SOURCE_DIR}/namespaces.sh)

# add_fault_tests(SCENE... RANKS count... SETUPS setup... [ACROSS_NAMESPACES] [LONG])
function(add_fault_tests)
  cmake_parse_arguments(PARSE_ARGV 0 arg "ACROSS_NAMESPACES;LONG" "" "RANKS;SETUPS")
  set(launch ${WEFT_LAUNCH})
  set(prefix comm_faults)
  set(labels comm)
  if(arg_ACROSS_NAMESPACES)
    set(launch ${namespaces})
    set(prefix comm_namespaces)
  endif()
  if(arg_LONG)
    list(APPEND labels long)
  endif()
  foreach(scene IN LISTS arg_UNPARSED_ARGUMENTS)
    foreach(setup IN LISTS arg_SETUPS)
      foreach(count IN LISTS arg_RANKS)
        set(name ${prefix}.${scene}.${setup}.${count})
        if(NOT TEST ${name} AND (WEFT_HAS_UCX OR NOT setup MATCHES "ucx|tcp"))
          weft_add_command_test(${name} LABELS ${labels} TIMEOUT 120
            ENVIRONMENT MPIEXEC=${MPIEXEC_EXECUTABLE}
            COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/play.sh ${launch} ${count} ${setup}
                    $<TARGET_FILE:comm_faults_test> ${scene})
        endif()
      endforeach()
    endforeach()
  endforeach()
endfunction()

set(pending Kill.FailsEveryPendingOperationAndSparesTheSurvivors)
set(sleeper Kill.WakesASleeperAndFailsTheCommandsBehindItsReceive)
set(transfers Kill.EndsLargeTransfersInFlight)
set(collectives Kill.EndsCollectivesInFlight)
set(threads Kill.EndsTheSendsOfSeveralThreads)
set(stop Stop.FailsEveryPendingOperationAtTheDeadline)
set(busy Stop.IsNoLossIfItEndsBeforeTheDeadlineAndNorIsBeingBusy)
set(cut Cut.FailsEveryPendingOperationAtTheDeadline)
set(on_one_host ${pending} ${sleeper} ${transfers} ${collectives} ${threads} ${stop} ${busy})

add_fault_tests(${pending} RANKS 3 SETUPS shm+ucx ucx tcp)
add_fault_tests(${sleeper} ${threads} ${stop} ${busy} RANKS 2 SETUPS shm+ucx)
add_fault_tests(${transfers} RANKS 2 SETUPS ucx tcp)
add_fault_tests(${collectives} RANKS 3 5 SETUPS shm+ucx)
add_fault_tests(Kill.EndsAGatherScatterEvenOnRanksThatAreNoNeighbours RANKS 5 SETUPS shm+ucx tcp)
add_fault_tests(Kill.SparesTheSurvivorsForGood RANKS 3 SETUPS shm+ucx)
add_fault_tests(Crash.InTheMiddleOfAMessageEndsTheWaitsOfItsReceiverForTheWholeHost
                RANKS 2 3 SETUPS shm+ucx)
add_fault_tests(Kill.AbortsTheJob RANKS 2 SETUPS mpi)
add_fault_tests(${pending} ${stop} ${cut} RANKS 3 SETUPS shm+tcp ACROSS_NAMESPACES)

add_fault_tests(${on_one_host} RANKS 2 3 5 SETUPS shm+ucx ucx tcp LONG)
add_fault_tests(Kill.AbortsTheJob RANKS 3 SETUPS shm+mpi plain LONG)
add_fault_tests(${on_one_host} ${cut} RANKS 2 5 SETUPS tcp ACROSS_NAMESPACES LONG)

if(WEFT_HAS_UCX)
  set(environment ENVIRONMENT MPIEXEC=${MPIEXEC_EXECUTABLE} COMM_TEST_SPLIT=halves)
  set(suite $<TARGET_FILE:comm_test> --gtest_brief=1)
  weft_add_command_test(comm_namespaces.suite.tcp.2 LABELS comm ${environment}
                        COMMAND ${namespaces} 2 tcp ${suite})
  foreach(count 3 5)
    weft_add_command_test(comm_namespaces.suite.shm+tcp.${count} LABELS comm LONG ${environment}
                          COMMAND ${namespaces} ${count} shm+tcp ${suite})
  endforeach()
endif()
