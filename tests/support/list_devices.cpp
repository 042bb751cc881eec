// Prints the devices' names, the default first. Unlike `weft info`, it starts no MPI to do so.

#include <fmt/core.h>

#include "runtime/runtime.hpp"

int main() {
  for (const auto& device : weft::runtime::Runtime::instance().devices()) {
    fmt::print("{}\n", device->name());
  }
}
