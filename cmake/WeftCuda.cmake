# add_cuda_to_target(TARGET target SOURCES file... [FLAGS flag...])
#
# Compiles those sources with weftcc, with the target's definitions and include folders, and links
# Weft::cudart. Unlike enable_language(CUDA), it needs no compiler until the project is built.
function(add_cuda_to_target)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" TARGET "SOURCES;FLAGS")
  if(NOT arg_TARGET OR NOT TARGET "${arg_TARGET}" OR NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Write add_cuda_to_target(TARGET name SOURCES file... [FLAGS flag...]), "
                        "after the add_executable or add_library that makes the target.")
  endif()
  if(NOT TARGET Weft::weftcc)
    message(FATAL_ERROR "CUDA needs weftcc. Build Weft with WEFT_BUILD_TOOLS=ON.")
  endif()

  set(definitions "$<TARGET_PROPERTY:${arg_TARGET},COMPILE_DEFINITIONS>")
  set(folders "$<TARGET_PROPERTY:${arg_TARGET},INCLUDE_DIRECTORIES>")
  foreach(source IN LISTS arg_SOURCES)
    get_filename_component(source "${source}" ABSOLUTE)
    get_filename_component(name "${source}" NAME)
    string(MD5 place "${source}")  # Two folders may have files of one name.
    set(object "${CMAKE_CURRENT_BINARY_DIR}/${arg_TARGET}-${place}-$<CONFIG>.o")
    add_custom_command(OUTPUT "${object}"
      COMMAND Weft::weftcc "$<IF:$<CONFIG:Debug>,-g,-O2>" -Xcompiler=-fPIC
              "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>"
              "$<$<BOOL:${folders}>:-I$<JOIN:${folders},;-I>>"
              ${arg_FLAGS} -MD -MF "${object}.d" -x cu -c "${source}" -o "${object}"
      DEPENDS "${source}" DEPFILE "${object}.d"
      COMMENT "Building CUDA object for ${name}" VERBATIM COMMAND_EXPAND_LISTS)
    target_sources(${arg_TARGET} PRIVATE "${object}")
  endforeach()

  set_property(TARGET ${arg_TARGET} PROPERTY LINKER_LANGUAGE CXX)
  set_property(TARGET ${arg_TARGET} APPEND PROPERTY LINK_LIBRARIES Weft::cudart)
  set_property(TARGET ${arg_TARGET} APPEND PROPERTY INTERFACE_LINK_LIBRARIES Weft::cudart)
endfunction()
