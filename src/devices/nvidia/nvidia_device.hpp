#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/device.hpp"
#include "devices/nvidia/driver.hpp"

namespace weft::nvidia {

struct Survey {
  std::vector<std::unique_ptr<core::Device>> devices;
  std::vector<std::string> remarks;  ///< Why there are no more.
};

/// A device for each GPU that Weft can use. None of them has a context until it is used.
Survey find_gpus(const char* driver_library = "libcuda.so.1");
Survey find_gpus(const Driver& driver);

}  // namespace weft::nvidia
