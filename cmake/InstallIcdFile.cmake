# Writes weft.icd while installing, which is when the prefix is known.
#
# A loader hands the file's line to dlopen, so it cannot be relative to the file. A tarball's holds
# the bare name, for the library search path, until the weft command puts the full path there.

get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}/" ABSOLUTE)
set(library "${prefix}/lib/libweft-opencl.so")
set(icd_files "${prefix}/etc/OpenCL/vendors/weft.icd")
if(WEFT_PREFIX_IS_UNKNOWN)
  set(library libweft-opencl.so)
elseif(prefix STREQUAL "/usr")
  # One beside the other platforms, and one on its own for `weft run`.
  set(icd_files /etc/OpenCL/vendors/weft.icd /usr/libexec/weft/vendors/weft.icd)
endif()

foreach(icd_file IN LISTS icd_files)
  message(STATUS "Installing: $ENV{DESTDIR}${icd_file}")
  file(WRITE "$ENV{DESTDIR}${icd_file}" "${library}\n")
  file(CHMOD "$ENV{DESTDIR}${icd_file}" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${icd_file}")
endforeach()
