# Finds UCX, and defines UCX::ucp and UCX_VERSION. UCX_ROOT or CMAKE_PREFIX_PATH chooses among several.
# UCX's own package file is not used, since it fails when a parent project has read it too.

find_path(UCX_INCLUDE_DIR ucp/api/ucp.h)
find_library(UCX_UCP_LIBRARY ucp)
find_library(UCX_UCS_LIBRARY ucs)
mark_as_advanced(UCX_INCLUDE_DIR UCX_UCP_LIBRARY UCX_UCS_LIBRARY)

if(EXISTS "${UCX_INCLUDE_DIR}/ucp/api/ucp_version.h")
  file(STRINGS "${UCX_INCLUDE_DIR}/ucp/api/ucp_version.h" UCX_VERSION
       REGEX "^#define UCP_API_M(AJ|IN)OR +[0-9]+")
  string(REGEX MATCHALL "[0-9]+" UCX_VERSION "${UCX_VERSION}")
  list(JOIN UCX_VERSION . UCX_VERSION)
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(UCX
  REQUIRED_VARS UCX_UCP_LIBRARY UCX_UCS_LIBRARY UCX_INCLUDE_DIR UCX_VERSION VERSION_VAR UCX_VERSION)

if(UCX_FOUND AND NOT TARGET UCX::ucp)
  add_library(UCX::ucp INTERFACE IMPORTED)
  target_include_directories(UCX::ucp INTERFACE ${UCX_INCLUDE_DIR})
  target_link_libraries(UCX::ucp INTERFACE ${UCX_UCP_LIBRARY} ${UCX_UCS_LIBRARY})
endif()
