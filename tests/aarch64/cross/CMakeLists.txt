# The runtime and some of its tests, for AArch64, with no package of that architecture but libstdc++.
cmake_minimum_required(VERSION 3.25)

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
foreach(language IN ITEMS C CXX)
  set(CMAKE_${language}_COMPILER_TARGET aarch64-linux-gnu)
endforeach()
set(CMAKE_C_COMPILER clang-22)
set(CMAKE_CXX_COMPILER clang++-22)
set(CMAKE_CXX_FLAGS "-O1 -Werror")
set(CMAKE_EXE_LINKER_FLAGS -fuse-ld=lld)
set(CMAKE_SHARED_LINKER_FLAGS -fuse-ld=lld)
project(WeftOnAArch64 C CXX)
set(CMAKE_CXX_STANDARD 20)

# The host's libraries are found too, but nothing that is built here links to them.
list(APPEND CMAKE_LIBRARY_PATH /usr/lib/x86_64-linux-gnu)
list(APPEND CMAKE_INCLUDE_PATH /usr/include/x86_64-linux-gnu/openblas-pthread)
set(fmt_DIR ${CMAKE_CURRENT_SOURCE_DIR})
set(CMAKE_DISABLE_FIND_PACKAGE_MPI ON)
set(LTTNG_UST_LIBRARY "" CACHE FILEPATH "")
set(WEFT_BUILD_TOOLS OFF)
cmake_path(SET tests NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)
add_subdirectory(${tests}/.. weft EXCLUDE_FROM_ALL)

add_executable(ahead_of_time ../ahead_of_time.cpp)
target_link_libraries(ahead_of_time PRIVATE weft weft-opencl)

set(googletest /usr/src/googletest)
file(GLOB random_tests ${tests}/compiler/spmd/random/*.cpp)
add_executable(kernel_tests
  ${googletest}/googlemock/src/gmock-all.cc ${googletest}/googlemock/src/gmock_main.cc
  ${googletest}/googletest/src/gtest-all.cc ${tests}/compiler/support/built_program.cpp
  ${tests}/compiler/spmd/every_width_test.cpp ${random_tests})
target_include_directories(kernel_tests PRIVATE
  ${tests} ${googletest}/googlemock ${googletest}/googletest)
target_compile_options(kernel_tests PRIVATE -O0)
target_link_libraries(kernel_tests PRIVATE weft)
