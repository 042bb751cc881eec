target_sources(weft_runtime PRIVATE
  builds.cpp commands.cpp journal.cpp lttng.cpp trace.cpp)

# libweft.so loads this only where an LTTng session daemon runs, so nothing else needs LTTng.
find_path(LTTNG_UST_INCLUDE_DIR lttng/ust-fork.h)  # Since 2.13.
find_library(LTTNG_UST_LIBRARY lttng-ust)
if(LTTNG_UST_INCLUDE_DIR AND LTTNG_UST_LIBRARY)
  add_library(weft-lttng MODULE lttng/provider.cpp)
  target_include_directories(weft-lttng SYSTEM PRIVATE ${LTTNG_UST_INCLUDE_DIR})
  target_link_libraries(weft-lttng PRIVATE weft_common ${LTTNG_UST_LIBRARY} ${CMAKE_DL_LIBS})
  target_link_options(weft-lttng PRIVATE LINKER:-z,nodelete)
  set_target_properties(weft-lttng PROPERTIES
    CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/weft)
  add_dependencies(weft_runtime weft-lttng)
else()
  message(STATUS "LTTng-UST 2.13 was not found, so Weft will have no LTTng tracepoints")
endif()
