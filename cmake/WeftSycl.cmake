# add_sycl_to_target(TARGET target [SOURCES file...])
#
# Compiles those sources as SYCL, or else all of the target's C++, and links Weft::sycl. Unless the
# project's compiler is weftcc, it becomes the target's launcher and takes over those sources.
function(add_sycl_to_target)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" TARGET SOURCES)
  if(NOT arg_TARGET OR NOT TARGET "${arg_TARGET}" OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Write add_sycl_to_target(TARGET name [SOURCES file...]), after the "
                        "add_executable or add_library that makes the target.")
  endif()
  if(NOT TARGET Weft::weftcc)
    message(FATAL_ERROR "SYCL needs weftcc. Build Weft with WEFT_BUILD_TOOLS=ON.")
  endif()
  get_target_property(weftcc Weft::weftcc IMPORTED_LOCATION)

  if(arg_SOURCES)
    # Another target may have the same source as plain C++.
    set(is_this_target "$<STREQUAL:$<TARGET_PROPERTY:NAME>,${arg_TARGET}>")
    foreach(source IN LISTS arg_SOURCES)
      get_filename_component(source "${source}" ABSOLUTE)
      set_property(SOURCE "${source}" TARGET_DIRECTORY ${arg_TARGET} APPEND PROPERTY COMPILE_OPTIONS
        "$<$<AND:$<COMPILE_LANGUAGE:CXX>,${is_this_target}>:-fsycl>")
    endforeach()
  else()
    target_compile_options(${arg_TARGET} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fsycl>")
  endif()

  # The properties take either signature of target_link_libraries beside them.
  set_property(TARGET ${arg_TARGET} APPEND PROPERTY LINK_LIBRARIES Weft::sycl)
  set_property(TARGET ${arg_TARGET} APPEND PROPERTY INTERFACE_LINK_LIBRARIES Weft::sycl)
  # The scanner for modules is Clang's own, and would not see what weftcc does.
  set_property(TARGET ${arg_TARGET} PROPERTY CXX_SCAN_FOR_MODULES OFF)

  # With SOURCES, the launcher also keeps them from the target's precompiled header, which is plain.
  get_filename_component(compiler "${CMAKE_CXX_COMPILER}" REALPATH)
  get_filename_component(compiler "${compiler}" NAME)
  get_property(launcher TARGET ${arg_TARGET} PROPERTY CXX_COMPILER_LAUNCHER)
  if((compiler STREQUAL "weftcc" AND NOT arg_SOURCES) OR launcher MATCHES "--launcher")
    return()
  endif()
  set_property(TARGET ${arg_TARGET} PROPERTY CXX_COMPILER_LAUNCHER "${weftcc}" --launcher ${launcher})

  # OpenMP in a SYCL source needs LLVM's runtime, which g++ does not link.
  get_target_property(openmp Weft::sycl WEFT_OPENMP_LIBRARY)
  if(openmp AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    foreach(property IN ITEMS LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
      set_property(TARGET ${arg_TARGET} APPEND PROPERTY ${property}
                   -Wl,--push-state,--as-needed "${openmp}" -Wl,--pop-state)
    endforeach()
  endif()
endfunction()
