# A user's program of several ranks.
cmake_minimum_required(VERSION 3.25)
project(RanksConsumer LANGUAGES CXX)

find_package(Weft 0.1 REQUIRED COMPONENTS comm)

add_executable(count_ranks count_ranks.cpp)
target_link_libraries(count_ranks PRIVATE Weft::comm)
