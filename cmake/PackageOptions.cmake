# Read by CPack once for each kind of package.

if(CPACK_GENERATOR STREQUAL "DEB")
  set(CPACK_SET_DESTDIR ON)
  set(CPACK_INSTALL_PREFIX /usr)
else()
  set(CPACK_CUSTOM_INSTALL_VARIABLES WEFT_PREFIX_IS_UNKNOWN=ON)
endif()
