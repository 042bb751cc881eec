#include "api/opencl/context.hpp"

#include <algorithm>

#include "api/opencl/answer.hpp"
#include "api/opencl/properties.hpp"

namespace weft::opencl {
namespace {

std::vector<cl_context_properties> read_context_properties(const cl_context_properties* list) {
  return read_properties(list, CL_INVALID_PROPERTY, [](auto name, auto value) {
    if (name == CL_CONTEXT_PLATFORM) {
      require(reinterpret_cast<cl_platform_id>(value) == the_platform(), CL_INVALID_PLATFORM,
              "CL_CONTEXT_PLATFORM is not Weft's platform");
      return;
    }
    require(name == CL_CONTEXT_INTEROP_USER_SYNC, CL_INVALID_PROPERTY,
            "{:#x} is not a context property that Weft supports", name);
    require(value == CL_TRUE || value == CL_FALSE, CL_INVALID_PROPERTY,
            "CL_CONTEXT_INTEROP_USER_SYNC is neither CL_TRUE nor CL_FALSE");
  });
}

}  // namespace

Context::Context(std::vector<cl_device_id> devices, std::vector<cl_context_properties> properties,
                 ErrorCallback on_error, void* user_data)
    : devices_(std::move(devices)),
      properties_(std::move(properties)),
      on_error_(on_error),
      user_data_(user_data) {}

Context::~Context() {
  for (; !destruction_callbacks_.empty(); destruction_callbacks_.pop_back()) {
    destruction_callbacks_.back()();
  }
}

void Context::require_device(cl_device_id device) const {
  unwrap_device(device);
  require(find_nearest(devices_, device) != devices_.end(), CL_INVALID_DEVICE,
          "{} is not a device of the context", static_cast<const void*>(device));
}

void Context::notify(const std::string& error) const {
  if (on_error_ != nullptr) {
    on_error_(error.c_str(), nullptr, 0, user_data_);
  }
}

void Context::on_destruction(std::function<void()> callback) {
  const std::scoped_lock hold(lock_);
  destruction_callbacks_.push_back(std::move(callback));
}

}  // namespace weft::opencl

using namespace weft::opencl;

cl_context clCreateContext(const cl_context_properties* properties, cl_uint device_count,
                           const cl_device_id* devices, Context::ErrorCallback on_error,
                           void* user_data, cl_int* code) {
  return boundary(__func__, nullptr, code, [&] {
    auto kept_properties = read_context_properties(properties);
    require(devices != nullptr && device_count != 0, CL_INVALID_VALUE, "no device is given");
    require_callback_for(on_error, user_data);
    std::vector<cl_device_id> distinct;
    for (cl_device_id device : std::span(devices, device_count)) {
      unwrap_device(device);
      if (std::ranges::count(distinct, device) == 0) {
        distinct.push_back(device);
      }
    }
    return create<Context>(std::move(distinct), std::move(kept_properties), on_error, user_data);
  });
}

cl_context clCreateContextFromType(const cl_context_properties* properties, cl_device_type type,
                                   Context::ErrorCallback on_error, void* user_data, cl_int* code) {
  return boundary(__func__, nullptr, code, [&] {
    auto kept_properties = read_context_properties(properties);
    require_callback_for(on_error, user_data);
    std::vector<cl_device_id> devices = devices_of_type(type);
    require(!devices.empty(), CL_DEVICE_NOT_FOUND, "Weft has no device of type {:#x}", type);
    return create<Context>(std::move(devices), std::move(kept_properties), on_error, user_data);
  });
}

cl_int clRetainContext(cl_context context) {
  return boundary(__func__, context, [&] { retain<Context>(context); });
}

cl_int clReleaseContext(cl_context context) {
  return boundary(__func__, context, [&] { release<Context>(context); });
}

cl_int clGetContextInfo(cl_context handle, cl_context_info name, size_t capacity, void* value,
                        size_t* size) {
  return boundary(__func__, handle, [&] {
    const Context& context = unwrap<Context>(handle);
    const Answer answer(capacity, value, size);
    switch (name) {
      case CL_CONTEXT_REFERENCE_COUNT:
        return answer.value<cl_uint>(reference_count<Context>(handle));
      case CL_CONTEXT_NUM_DEVICES:
        return answer.value<cl_uint>(context.devices().size());
      case CL_CONTEXT_DEVICES:
        return answer.list(context.devices());
      case CL_CONTEXT_PROPERTIES:
        return answer.list(context.properties());
      default:
        refuse_query(name);
    }
  });
}

cl_int clSetContextDestructorCallback(cl_context handle,
                                      void(CL_CALLBACK* callback)(cl_context, void*),
                                      void* user_data) {
  return boundary(__func__, handle, [&] {
    auto& context = unwrap<Context>(handle);
    require(callback != nullptr, CL_INVALID_VALUE, "the callback is null");
    context.on_destruction([=] { callback(handle, user_data); });
  });
}
