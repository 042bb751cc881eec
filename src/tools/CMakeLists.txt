find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3 REQUIRED)

add_library(weft_command_line STATIC command_line.cpp)
target_link_libraries(weft_command_line PUBLIC weft_usage PRIVATE CLI11::CLI11)

add_executable(weft_command build.cpp cache.cpp demangle.cpp info.cpp main.cpp ranks.cpp run.cpp
               supervise.cpp)
target_link_libraries(weft_command PRIVATE weft_command_line nlohmann_json::nlohmann_json)
# Optimising CLI11 and JSON takes half a minute and saves microseconds.
target_compile_options(weft_command_line PRIVATE -O0)
target_compile_options(weft_command PRIVATE -O0)
set_source_files_properties(ranks.cpp PROPERTIES
                            COMPILE_DEFINITIONS WEFT_HAS_MPI=$<BOOL:${WEFT_HAS_MPI}>)
set_target_properties(weft_command PROPERTIES
  OUTPUT_NAME weft BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/../lib)

add_subdirectory(check)
add_subdirectory(trace)
add_subdirectory(usage)
add_subdirectory(weftcc)
if(WEFT_HAS_MPI)
  add_subdirectory(comm)
endif()
