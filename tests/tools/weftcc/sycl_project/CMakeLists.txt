# A user's project, which is built with weftcc as its compiler and with g++.
cmake_minimum_required(VERSION 3.25)
project(SyclUser LANGUAGES CXX)

add_executable(plain plain.cpp)
target_compile_options(plain PRIVATE -Wall -Werror)
if(CMAKE_CXX_FLAGS MATCHES -fsycl)
  target_compile_definitions(plain PRIVATE IS_SYCL=1)
  return()
endif()

find_package(Weft REQUIRED)

add_library(parts STATIC answer.cpp tripled.cpp)
target_precompile_headers(parts PRIVATE parts.hpp)
add_sycl_to_target(TARGET parts)

add_executable(app main.cpp)
target_link_libraries(app parts)
target_precompile_headers(app PRIVATE <cstdio>)
target_compile_options(app PRIVATE -Werror $<$<CXX_COMPILER_ID:GNU>:-Wlogical-op -fipa-pta>)
add_sycl_to_target(TARGET app SOURCES main.cpp)
