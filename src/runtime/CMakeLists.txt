weft_add_layer(weft_runtime
  SOURCES compiler_client.cpp debugger.cpp executable.cpp installation.cpp kernel_cache.cpp
          language.cpp node_share.cpp pending_work.cpp runtime.cpp shared_queue.cpp
          spirv_translator.cpp subprocess.cpp
  USES weft_core weft_cpu_device weft_nvidia_device)
target_link_libraries(weft_runtime PRIVATE ${CMAKE_DL_LIBS})
add_subdirectory(trace)

# libweft.so holds the one copy of these layers. Whatever is above them links to it, not to them.
set(layers weft_base weft_image weft_core weft_cpu_device weft_nvidia_device weft_runtime)

add_library(weft SHARED)
foreach(layer IN LISTS layers)
  target_sources(weft PRIVATE $<TARGET_OBJECTS:${layer}>)
endforeach()
target_link_libraries(weft PUBLIC weft_common PRIVATE ${layers})
target_link_options(weft PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-Bsymbolic-functions
  LINKER:-z,nodelete)  # Its threads outlive a dlclose.
set_target_properties(weft PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
