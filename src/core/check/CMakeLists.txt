target_sources(weft_core PRIVATE
  call_site.cpp finding.cpp finding_file.cpp guarded_memory.cpp handles.cpp history.cpp
  host_access.cpp host_faults.cpp leaks.cpp ledger.cpp report.cpp session.cpp transfers.cpp
  written_bytes.cpp)

# libbacktrace reads the host's line tables. It comes with GCC's runtime, which Clang uses too. The
# folder of its header cannot go on the path, as it also has GCC's own intrinsics.
find_library(BACKTRACE_LIBRARY libbacktrace.a HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} REQUIRED)
cmake_path(GET BACKTRACE_LIBRARY PARENT_PATH gcc_folder)
find_file(BACKTRACE_HEADER backtrace.h HINTS ${gcc_folder}/include REQUIRED)
target_link_libraries(weft_core PRIVATE ${BACKTRACE_LIBRARY} ${CMAKE_DL_LIBS})
set_source_files_properties(call_site.cpp TARGET_DIRECTORY weft_core PROPERTIES
                            COMPILE_DEFINITIONS WEFT_BACKTRACE_HEADER="${BACKTRACE_HEADER}")
add_subdirectory(order)
