#include "api/opencl/platform.hpp"

#include <algorithm>
#include <chrono>

#include "api/opencl/answer.hpp"
#include "api/opencl/boundary.hpp"
#include "api/opencl/extensions.hpp"
#include "api/opencl/sub_device.hpp"
#include "base/version.hpp"
#include "runtime/runtime.hpp"

namespace weft::opencl {
namespace {

std::span<_cl_device_id> all_devices() {
  static auto* const devices = [] {
    auto* const found = new std::vector<_cl_device_id>;
    for (const auto& device : runtime::Runtime::instance().devices()) {
      found->push_back({dispatch_table(), device.get()});
    }
    return found;
  }();
  return *devices;
}

void answer_query(cl_platform_info name, const Answer& answer) {
  switch (name) {
    case CL_PLATFORM_PROFILE:
      return answer.text("FULL_PROFILE");
    case CL_PLATFORM_VERSION:
      return answer.text(version_text());
    case CL_PLATFORM_NUMERIC_VERSION:
      return answer.value<cl_version>(opencl_version);
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR:
      return answer.text("Weft");
    case CL_PLATFORM_EXTENSIONS:
      return answer.text(names_of(extensions()));
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
      return answer.list(extensions());
    case CL_PLATFORM_HOST_TIMER_RESOLUTION:
      return answer.value<cl_ulong>(1);
    case CL_PLATFORM_ICD_SUFFIX_KHR:
      return answer.text("WEFT");
    default:
      refuse_query(name);
  }
}

void require_room(cl_uint room, const void* entries, const cl_uint* count) {
  require(entries == nullptr || room != 0, CL_INVALID_VALUE, "num_entries is 0");
  require(entries != nullptr || count != nullptr, CL_INVALID_VALUE,
          "neither a list nor a count is asked for");
}

/// On the clock that times all events.
cl_ulong read_timer() {
  return std::chrono::nanoseconds(core::Clock::now().time_since_epoch()).count();
}

}  // namespace

cl_platform_id the_platform() {
  static _cl_platform_id platform{dispatch_table()};
  return &platform;
}

void require_platform(cl_platform_id platform) {
  require(platform == nullptr || platform == the_platform(), CL_INVALID_PLATFORM,
          "{} is not Weft's platform", static_cast<const void*>(platform));
}

core::Device& unwrap_device(cl_device_id device) {
  for (const _cl_device_id& known : all_devices()) {
    if (&known == device) {
      return *known.core;
    }
  }
  require(is_sub_device(device), CL_INVALID_DEVICE, "{} is not one of Weft's devices",
          static_cast<const void*>(device));
  return *device->core;
}

cl_device_id handle_of(const core::Device& device) {
  return &*std::ranges::find(all_devices(), &device, &_cl_device_id::core);
}

cl_device_type type_of(const core::Device& device) {
  return device.kind() == core::DeviceKind::cpu ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU;
}

std::vector<cl_device_id> devices_of_type(cl_device_type type) {
  constexpr cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU |
                                   CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR |
                                   CL_DEVICE_TYPE_CUSTOM;
  require(type == CL_DEVICE_TYPE_ALL || (type != 0 && (type & ~known) == 0), CL_INVALID_DEVICE_TYPE,
          "{:#x} is not a device type", type);
  std::vector<cl_device_id> found;
  for (_cl_device_id& device : all_devices()) {
    const cl_device_type role = &device == all_devices().data() ? CL_DEVICE_TYPE_DEFAULT : 0;
    if ((type & (type_of(*device.core) | role)) != 0) {
      found.push_back(&device);
    }
  }
  return found;
}

std::string version_text() { return fmt::format("OpenCL 3.0 Weft {}", version()); }

cl_name_version name_and_version(std::string_view name, cl_version version) {
  cl_name_version entry{.version = version};
  name.copy(entry.name, sizeof entry.name - 1);
  return entry;
}

std::string names_of(std::span<const cl_name_version> list) {
  std::string names;
  for (const cl_name_version& entry : list) {
    names += names.empty() ? "" : " ";
    names += entry.name;
  }
  return names;
}

}  // namespace weft::opencl

using namespace weft::opencl;

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  return boundary(__func__, nullptr, [&] {
    require_room(room, platforms, count);
    answer_list<cl_platform_id>(std::array{the_platform()}, room, platforms, count);
  });
}

[[gnu::visibility("default")]] cl_int clIcdGetPlatformIDsKHR(cl_uint room,
                                                             cl_platform_id* platforms,
                                                             cl_uint* count) {
  return clGetPlatformIDs(room, platforms, count);
}

[[gnu::visibility("default")]] cl_int clGetPlatformInfo(cl_platform_id platform,
                                                        cl_platform_info name, size_t capacity,
                                                        void* value, size_t* size) {
  return boundary(__func__, nullptr, [&] {
    require_platform(platform);
    answer_query(name, {capacity, value, size});
  });
}

// The compiler is another process, which has ended by the time a build returns.
cl_int clUnloadCompiler() { return CL_SUCCESS; }

cl_int clUnloadPlatformCompiler(cl_platform_id platform) {
  return boundary(__func__, nullptr, [&] {
    require(platform != nullptr, CL_INVALID_PLATFORM, "the platform is null");
    require_platform(platform);
  });
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
                      cl_device_id* devices, cl_uint* count) {
  // Loaders ask every platform for each type. That is no error to report, and the process's first
  // exception would cost more than the rest of start-up.
  bool found = true;
  const cl_int code = boundary(__func__, nullptr, [&] {
    require_platform(platform);
    require_room(room, devices, count);
    const std::vector<cl_device_id> list = devices_of_type(type);
    answer_list<cl_device_id>(list, room, devices, count);
    found = !list.empty();
  });
  return found ? code : CL_DEVICE_NOT_FOUND;
}

cl_int clGetHostTimer(cl_device_id device, cl_ulong* host_time) {
  return boundary(__func__, nullptr, [&] {
    unwrap_device(device);
    require(host_time != nullptr, CL_INVALID_VALUE, "host_timestamp is null");
    *host_time = read_timer();
  });
}

cl_int clGetDeviceAndHostTimer(cl_device_id device, cl_ulong* device_time, cl_ulong* host_time) {
  return boundary(__func__, nullptr, [&] {
    unwrap_device(device);
    require(device_time != nullptr && host_time != nullptr, CL_INVALID_VALUE,
            "device_timestamp or host_timestamp is null");
    *device_time = *host_time = read_timer();
  });
}
