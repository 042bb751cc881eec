add_executable(weft-ranks bench.cpp exercises.cpp main.cpp)
target_link_libraries(weft-ranks PRIVATE weft weft-comm weft_mpi nlohmann_json::nlohmann_json)
target_compile_definitions(weft-ranks PRIVATE WEFT_MPIEXEC="${MPIEXEC_EXECUTABLE}")
set_source_files_properties(bench.cpp main.cpp PROPERTIES COMPILE_OPTIONS -O0)  # Not timed.
set_target_properties(weft-ranks PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/weft
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/../../lib INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(weft_command weft-ranks)
