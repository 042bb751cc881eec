set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ${WEFT_LTO})

add_subdirectory(base)
add_subdirectory(image)
add_subdirectory(core)
add_subdirectory(devices)
add_subdirectory(runtime)
add_subdirectory(math)
if(WEFT_HAS_MPI)
  add_subdirectory(comm)
  add_subdirectory(gather_scatter)
endif()
add_subdirectory(api)

# LTO is for the runtime alone. The compiler's time goes on LLVM's code, which it cannot reach.
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)

if(WEFT_BUILD_TOOLS)
  add_subdirectory(tools)
endif()

add_subdirectory(compiler/frontend/ptx/syntax)
if(WEFT_PREBUILT_COMPILER)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/weft)
  file(CREATE_LINK ${WEFT_PREBUILT_COMPILER} ${PROJECT_BINARY_DIR}/libexec/weft/weft-compiler
       SYMBOLIC)
  add_custom_target(weft-compiler)
else()
  block()
    set(CMAKE_JOB_POOL_COMPILE weft_llvm_jobs)
    add_subdirectory(compiler)
  endblock()
endif()
