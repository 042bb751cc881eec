set(script ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/package_test.py)

weft_add_command_test(install_test COMMAND ${script} Install
                      ENVIRONMENT WEFT_BUILD_FOLDER=${PROJECT_BINARY_DIR})
weft_add_command_test(install_ranks_test COMMAND ${script} Ranks
                      ENVIRONMENT WEFT_BUILD_FOLDER=${PROJECT_BINARY_DIR}
                                  MPIEXEC=${MPIEXEC_EXECUTABLE})
weft_add_command_test(package_test LONG COMMAND ${script} Packages TIMEOUT 1800
                      ENVIRONMENT WEFT_BUILD_FOLDER=${PROJECT_BINARY_DIR})
