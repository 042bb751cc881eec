#include "devices/nvidia/driver.hpp"

#include <dlfcn.h>

#include "base/error.hpp"
#include "image/gpu_abi.hpp"

namespace weft::nvidia {
namespace {

std::string version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

template <class Function>
Function* exported(void* library, const char* name) {
  void* const address = dlsym(library, name);
  if (address == nullptr) {
    fail(Cause::unsupported, "NVIDIA's driver has no {}", name);
  }
  return reinterpret_cast<Function*>(address);
}

}  // namespace

Driver Driver::load(const char* library) {
  void* const loaded = dlopen(library, RTLD_NOW | RTLD_LOCAL);
  if (loaded == nullptr) {
    fail(Cause::unsupported, "NVIDIA's driver is not installed ({})", dlerror());
  }
  int version = 0;
  exported<Result(int*)>(loaded, "cuDriverGetVersion")(&version);
  if (version < image::oldest_gpu_driver) {
    fail(Cause::unsupported,
         "NVIDIA's driver is that of CUDA {}, and Weft needs {} or later. Update the driver",
         version_text(version), version_text(image::oldest_gpu_driver));
  }

  auto* const look_up = exported<Result(const char*, void**, int, std::uint64_t, int*)>(
      loaded, "cuGetProcAddress_v2");
  const auto find = [&]<class Function>(Function*& function, const char* name) {
    void* address = nullptr;
    if (look_up(name, &address, image::oldest_gpu_driver, 0, nullptr) != Result::success ||
        address == nullptr) {
      fail(Cause::unsupported, "NVIDIA's driver has no {}", name);
    }
    function = reinterpret_cast<Function*>(address);
  };
  Driver driver;
#define WEFT_FIND(name, ...) find(driver.name, #name);
  WEFT_DRIVER_CALLS(WEFT_FIND)
#undef WEFT_FIND

  if (const Result result = driver.cuInit(0); result == Result::no_device) {
    fail(Cause::unsupported, "NVIDIA's driver finds no GPU");
  } else if (result != Result::success) {
    fail(Cause::system, "NVIDIA's driver does not start: {}", driver.describe(result));
  }
  return driver;
}

std::string Driver::describe(Result result) const {
  const char* text = nullptr;
  cuGetErrorString(result, &text);
  return fmt::format("{} (error {})", text != nullptr ? text : "unknown", static_cast<int>(result));
}

}  // namespace weft::nvidia
