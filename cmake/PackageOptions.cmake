# Read by CPack once for each kind of package.

if(CPACK_GENERATOR STREQUAL "DEB")
  set(CPACK_SET_DESTDIR ON)
  set(CPACK_INSTALL_PREFIX /usr)

  # Only ranks need MPI and UCX, so their packages are recommended and not depended on.
  set(SHLIBDEPS_EXECUTABLE dpkg-shlibdeps)
  foreach(file IN LISTS CPACK_WEFT_FILES_FOR_RANKS)
    get_filename_component(file "${file}" REALPATH)
    execute_process(COMMAND dpkg-query --search "${file}" OUTPUT_VARIABLE owner ERROR_QUIET)
    if(owner MATCHES "^([^: ]+):")
      list(APPEND SHLIBDEPS_EXECUTABLE -x${CMAKE_MATCH_1})
      string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", ${CMAKE_MATCH_1}")
    endif()
  endforeach()

  # The provider of tracepoints is loaded only where LTTng already runs.
  if(CPACK_WEFT_HAS_LTTNG)
    list(APPEND SHLIBDEPS_EXECUTABLE -xliblttng-ust1 -xliblttng-ust-common1)
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS "lttng-tools, liblttng-ust1")
  endif()
else()
  set(CPACK_CUSTOM_INSTALL_VARIABLES WEFT_PREFIX_IS_UNKNOWN=ON)
endif()
