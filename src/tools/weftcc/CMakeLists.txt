# The parts that read what users give, apart so that they can be tested and fuzzed.
add_library(weftcc_parsers STATIC
  dialect.cpp launch_brackets.cpp object_file.cpp options.cpp parse.cpp quotations.cpp style.cpp
  words.cpp
  nvrtc/options.cpp sycl/options.cpp sycl/parse.cpp sycl/targets.cpp)
target_link_libraries(weftcc_parsers PUBLIC weft_usage)

add_executable(weftcc
  build.cpp cccl.cpp compile.cpp device_link.cpp flags.cpp main.cpp mended_sources.cpp overlay.cpp
  process.cpp session.cpp stub_names.cpp toolkit.cpp nvrtc/serve.cpp
  sycl/build.cpp sycl/compile.cpp sycl/device_pass.cpp sycl/flags.cpp sycl/unit_assembly.cpp)
target_link_libraries(weftcc PRIVATE weftcc_parsers)
set_target_properties(weftcc PROPERTIES
  LINK_DEPENDS_NO_SHARED ON  # Or each change to the runtime would recompile every CUDA test.
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/../lib)

# All their time goes on waiting for Clang.
target_compile_options(weftcc_parsers PRIVATE -O0)
target_compile_options(weftcc PRIVATE -O0)
