# Installs the folder for CUDA_HOME. Under /usr/local, NVIDIA's toolkit may already have its name.

set(home "${CMAKE_INSTALL_PREFIX}/cuda")
set(present "$ENV{DESTDIR}${home}")
file(GLOB contents "${present}/*")
if((contents AND NOT EXISTS "${present}/lib64/libweft-cuda-here.so")
   OR EXISTS "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/weft-cuda")
  message(NOTICE "${home} is not Weft's, so Weft's CUDA_HOME is ${CMAKE_INSTALL_PREFIX}/weft-cuda")
  set(home "${CMAKE_INSTALL_PREFIX}/weft-cuda")
endif()

file(INSTALL "${built_home}/" DESTINATION "${home}" USE_SOURCE_PERMISSIONS PATTERN include EXCLUDE)
file(INSTALL "${headers}/" DESTINATION "${home}/include")
