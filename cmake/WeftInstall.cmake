# The installation and its packages. Folder names are fixed, since the parts find each other by them.

include(CMakePackageConfigHelpers)

get_property(math_libraries GLOBAL PROPERTY WEFT_MATH_LIBRARIES)
install(TARGETS weft weft-cuda weft-cuda-driver weft-interop weft-nvrtc weft-opencl weft-sycl
        ${math_libraries} LIBRARY DESTINATION lib)
install(TARGETS weft-driver LIBRARY DESTINATION lib/weft/driver)
if(TARGET weft-lttng)
  install(TARGETS weft-lttng LIBRARY DESTINATION lib/weft)
endif()
install(DIRECTORY include/sycl include/CL DESTINATION include/weft-sycl PATTERN .clang-tidy EXCLUDE)
if(WEFT_BUILD_TOOLS)
  install(TARGETS weft_command weftcc RUNTIME DESTINATION bin)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/share/man ${PROJECT_BINARY_DIR}/share/bash-completion
          DESTINATION share)
  install(FILES src/tools/weftcc/sycl/unit.h DESTINATION include/weft-sycl RENAME __weftcc_unit.h)
  install(CODE "set(built_home [[${WEFT_CUDA_HOME}]])
                set(headers [[${PROJECT_SOURCE_DIR}/include/cuda]])")
  install(SCRIPT cmake/InstallCudaHome.cmake)
endif()
install(SCRIPT cmake/InstallIcdFile.cmake)
install(FILES CONTRIBUTING.md LICENSE NOTICE README.md DESTINATION share/doc/weft)
install(DIRECTORY docs examples DESTINATION share/doc/weft PATTERN CMakeLists.txt EXCLUDE)
foreach(package IN ITEMS llvm-22-dev libclc-22 libxxhash-dev libfmt-dev libcli11-dev
                         nlohmann-json3-dev opencl-c-headers libopenblas0-pthread liblapacke
                         libgcc-12-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION share/doc/weft/licences
          RENAME ${package} OPTIONAL)
endforeach()
# Valgrind's header has terms of its own, which its package's file leaves out.
install(FILES ${VALGRIND_INCLUDE_DIR}/valgrind/valgrind.h DESTINATION share/doc/weft/licences)

foreach(name IN ITEMS weft weft-interop weft-sycl)
  configure_file(cmake/${name}.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION lib/pkgconfig)
endforeach()

if(WEFT_HAS_MPI)
  install(TARGETS weft-comm weft-gslib LIBRARY DESTINATION lib)
  install(DIRECTORY include/weft DESTINATION include)
  install(DIRECTORY include/gslib/ DESTINATION include/weft-gslib)
  install(FILES ${PROJECT_BINARY_DIR}/lib/pkgconfig/weft-gslib.pc DESTINATION lib/pkgconfig)
  configure_file(cmake/weft-comm.pc.in weft-comm.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/weft-comm.pc DESTINATION lib/pkgconfig)
  if(WEFT_BUILD_TOOLS)
    install(TARGETS weft-ranks RUNTIME DESTINATION libexec/weft)
  endif()
else()
  install(DIRECTORY include/weft DESTINATION include
          REGEX "/include/weft/(comm|gather_scatter)(\\.hpp)?$" EXCLUDE)
endif()

write_basic_package_version_file(WeftConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/WeftConfig.cmake cmake/WeftCuda.cmake cmake/WeftImports.cmake
              cmake/WeftSycl.cmake ${PROJECT_BINARY_DIR}/WeftConfigVersion.cmake
        DESTINATION lib/cmake/Weft)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/PackageOptions.cmake)
  set(CPACK_PACKAGE_NAME weft)
  set(CPACK_PACKAGE_FILE_NAME weft-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_PACKAGE_CONTACT "The Weft authors")
  set(CPACK_PACKAGE_DESCRIPTION
      "Weft is an OpenCL 3.0 platform and a CUDA and SYCL compiler that run work-items in SIMD lanes.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libs)
  set(CPACK_DEBIAN_PACKAGE_PROVIDES opencl-icd)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # dpkg-shlibdeps cannot see these: kernels link SLEEF, programs link the loader, and weftcc runs Clang.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libsleef3, ocl-icd-libopencl1 | libopencl1, clang-22")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS g++)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS llvm-spirv-15)
  if(WEFT_HAS_MPI)
    set(CPACK_WEFT_FILES_FOR_RANKS ${MPI_C_LIBRARIES} ${MPIEXEC_EXECUTABLE})
  endif()
  if(WEFT_HAS_UCX)
    list(APPEND CPACK_WEFT_FILES_FOR_RANKS ${UCX_UCP_LIBRARY})
  endif()
  if(TARGET weft-lttng)
    set(CPACK_WEFT_HAS_LTTNG ON)
  endif()
  include(CPack)
endif()
