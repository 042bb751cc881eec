// The chain of overhead.cu on the first OpenCL platform, which OCL_ICD_VENDORS chooses.
// Prints its median time as "NAME MICROSECONDS".
//
//   c++ -O2 -std=c++20 opencl_chain.cpp ../clbench/src/opencl.cpp -lOpenCL -o opencl_chain

#include <exception>

#include "../clbench/src/opencl.hpp"
#include "overhead.hpp"

int main() try {
  using namespace overhead;
  const clbench::Device device;
  const clbench::Program program = device.build(R"(
    __kernel void advance(__global uint* state, uint step) {
      const size_t index = get_global_id(0);
      state[index] = state[index] * 69069u + step;
    })");
  State values{};
  const clbench::Buffer state = device.allocate(state_bytes);
  device.write(state.get(), values.data(), state_bytes);
  clbench::Kernel kernel(program, "advance");
  kernel.set(0, state.get());

  report("chain_in_opencl", [&] {
    for (unsigned step = 0; step < chain_length; ++step) {
      kernel.set(1, step);
      device.enqueue(kernel, {{items}, {group_items}});
    }
    device.finish();
  });

  device.read(state.get(), values.data(), state_bytes);
  verify(values);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return EXIT_FAILURE;
}
