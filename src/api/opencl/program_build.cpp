// Building, compiling and linking. Each is one request to the compiler for each device.

#include <algorithm>
#include <functional>

#include "api/opencl/program.hpp"
#include "base/error.hpp"
#include "runtime/runtime.hpp"
#include "runtime/spirv_translator.hpp"

namespace weft::opencl {
namespace {

using Callback = void(CL_CALLBACK*)(cl_program, void*);

/// The name that diagnostics give to a program's source.
constexpr const char* source_name = "program.cl";

/// The codes by which an entry point says that its build failed.
struct FailureCodes {
  cl_int bad_options;
  cl_int bad_input;
  cl_int other;

  [[nodiscard]] cl_int of(image::Verdict verdict) const {
    switch (verdict) {
      case image::Verdict::bad_options:
        return bad_options;
      case image::Verdict::bad_input:
        return bad_input;
      default:
        return other;
    }
  }
};

struct Order {
  std::vector<cl_device_id> devices;
  std::string options;
  FailureCodes codes;
  Callback callback;
  void* user_data;
};

std::vector<cl_device_id> devices_or(const std::vector<cl_device_id>& all, cl_uint count,
                                     const cl_device_id* devices) {
  require_list(count, devices, "the device list");
  return count == 0 ? all : std::vector(devices, devices + count);
}

std::string text_or_empty(const char* text) { return text != nullptr ? text : ""; }

/// Puts the program's own code into `request`.
image::Request with_code_of(const Program& program, image::Request request) {
  if (program.origin() == Program::Origin::il) {
    request.spir = runtime::translate_spirv(program.specialised_il());
  } else {
    request.source = {source_name, program.source()};
  }
  return request;
}

image::Reply compile_for(cl_device_id device, image::Request request) {
  device->core->aim(request);
  runtime::Executable::allow_deferral(request, *device->core);
  return runtime::Runtime::instance().compile(request);
}

/// Records how one device's build went, whatever happens, and returns that.
image::Verdict build_one(Program& program, cl_device_id device, const Order& order,
                         const std::function<image::Reply(cl_device_id)>& make) {
  Build build{.status = CL_BUILD_ERROR, .options = order.options};
  if (program.origin() == Program::Origin::binary) {
    build.image = program.build_for(device)->image;  // It is all there is to try again with.
  }
  image::Verdict verdict = image::Verdict::failed;
  try {
    image::Reply reply = make(device);
    build.log = std::move(reply.log);
    if (reply.verdict == image::Verdict::built) {
      auto built = std::make_shared<const image::Image>(std::move(reply.image));
      if (built->stage == image::Stage::executable) {
        build.code = std::make_shared<runtime::Executable>(*device->core, built);
      }
      build.image = std::move(built);
      build.status = CL_BUILD_SUCCESS;
    }
    verdict = reply.verdict;
  } catch (const std::exception& failure) {
    const auto* const error = dynamic_cast<const Error*>(&failure);
    if (error != nullptr && error->cause() == Cause::invalid_image) {
      verdict = image::Verdict::bad_input;
    }
    build.log += fmt::format("error: {}\n", failure.what());
  }
  program.end_build(device, std::move(build));
  return verdict;
}

/// Builds on the calling thread, so the callback comes before the entry point returns.
void carry_out(const Ref<Program>& program, const Order& order,
               const std::function<image::Reply(cl_device_id)>& make) {
  program->begin_builds(order.devices);
  cl_int code = CL_SUCCESS;
  std::string log;
  for (cl_device_id device : order.devices) {
    const image::Verdict verdict = build_one(*program, device, order, make);
    if (verdict != image::Verdict::built && code == CL_SUCCESS) {
      code = order.codes.of(verdict);
      log = program->build_for(device)->log;
    }
  }
  if (order.callback != nullptr) {
    order.callback(program.handle(), order.user_data);
  }
  require(code == CL_SUCCESS, code, "the build log says:\n{}", log);
}

void build(const Ref<Program>& program, Order order) {
  const bool is_binary = program->origin() == Program::Origin::binary;
  order.codes = {.bad_options = CL_INVALID_BUILD_OPTIONS,
                 .bad_input = is_binary ? CL_INVALID_BINARY : CL_BUILD_PROGRAM_FAILURE,
                 .other = CL_BUILD_PROGRAM_FAILURE};
  carry_out(program, order, [&](cl_device_id device) {
    if (is_binary) {
      return runtime::Runtime::instance().fit_to(*device->core, *program->build_for(device)->image,
                                                 order.options);
    }
    return compile_for(device, with_code_of(*program, {.options = order.options}));
  });
}

/// The objects and libraries that `inputs` hold for `device`: one from each, or none at all.
std::vector<image::Image> linkable_images(std::span<const cl_program> inputs, cl_device_id device) {
  std::vector<image::Image> images;
  for (cl_program handle : inputs) {
    const Program& input = unwrap<Program>(handle);
    if (std::ranges::count(input.devices(), device) == 0) {
      continue;
    }
    const std::shared_ptr<const Build> build = input.build_for(device);
    require(build->status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION,
            "an input program is still being compiled");
    if (build->image && build->image->stage != image::Stage::executable) {
      images.push_back(*build->image);
    }
  }
  require(images.empty() || images.size() == inputs.size(), CL_INVALID_OPERATION,
          "only {} of the {} input programs are compiled objects or libraries", images.size(),
          inputs.size());
  return images;
}

}  // namespace

bool has_option(std::string_view text, std::string_view word) {
  constexpr std::string_view blanks = " \t\r\n";
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_of(blanks, start), text.size());
    if (text.substr(start, end - start) == word) {
      return true;
    }
    start = end + 1;
  }
  return false;
}

void build_if_executable_binary(const Ref<Program>& program) {
  if (program->origin() != Program::Origin::binary) {
    return;
  }
  const std::scoped_lock one_at_a_time(program->implicit_build_mutex());
  const bool is_waiting = std::ranges::all_of(program->builds(), [](const auto& build) {
    return build->status == CL_BUILD_NONE && build->image->stage == image::Stage::executable;
  });
  if (is_waiting) {
    build(program, {.devices = program->devices()});
  }
}

}  // namespace weft::opencl

using namespace weft;
using namespace weft::opencl;

cl_int clBuildProgram(cl_program handle, cl_uint device_count, const cl_device_id* devices,
                      const char* options, Callback callback, void* user_data) {
  return boundary(__func__, handle, [&] {
    const Ref<Program> program(handle);
    require_callback_for(callback, user_data);
    require(program->origin() != Program::Origin::link, CL_INVALID_OPERATION,
            "a program made by clLinkProgram cannot be built again");
    build(program, {.devices = devices_or(program->devices(), device_count, devices),
                    .options = text_or_empty(options),
                    .callback = callback,
                    .user_data = user_data});
  });
}

cl_int clCompileProgram(cl_program handle, cl_uint device_count, const cl_device_id* devices,
                        const char* options, cl_uint header_count, const cl_program* headers,
                        const char** header_names, Callback callback, void* user_data) {
  return boundary(__func__, handle, [&] {
    const Ref<Program> program(handle);
    require_callback_for(callback, user_data);
    require_list(header_count, headers, "input_headers");
    require_list(header_count, header_names, "header_include_names");
    const Order order{
        devices_or(program->devices(), device_count, devices),
        text_or_empty(options),
        {CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE, CL_COMPILE_PROGRAM_FAILURE},
        callback,
        user_data};
    require(
        program->origin() == Program::Origin::source || program->origin() == Program::Origin::il,
        CL_INVALID_OPERATION, "the program has no source");
    image::Request request{.options = order.options, .stage = image::Stage::object};
    for (cl_uint index = 0; index < header_count; ++index) {
      require(header_names[index] != nullptr, CL_INVALID_VALUE, "header {} has no name", index);
      const Program& header = unwrap<Program>(headers[index]);
      // The first of a name counts.
      if (std::ranges::count(request.headers, header_names[index], &image::SourceFile::name) == 0) {
        request.headers.push_back({header_names[index], header.source()});
      }
    }
    carry_out(program, order, [&](cl_device_id device) {
      return compile_for(device, with_code_of(*program, request));
    });
  });
}

cl_program clLinkProgram(cl_context handle, cl_uint device_count, const cl_device_id* devices,
                         const char* options, cl_uint input_count, const cl_program* inputs,
                         Callback callback, void* user_data, cl_int* code) {
  Ref<Program> program;
  const cl_int result = boundary(__func__, handle, [&] {
    const Ref<Context> context(handle);
    require_callback_for(callback, user_data);
    require(input_count != 0 && inputs != nullptr, CL_INVALID_VALUE, "no input program is given");
    const std::vector<cl_device_id> all = devices_or(context->devices(), device_count, devices);
    Order order{{},
                text_or_empty(options),
                {CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE, CL_LINK_PROGRAM_FAILURE},
                callback,
                user_data};
    for (cl_device_id device : all) {
      context->require_device(device);
      if (!linkable_images({inputs, input_count}, device).empty()) {
        order.devices.push_back(device);
      }
    }
    require(!order.devices.empty(), CL_INVALID_OPERATION,
            "no input program is a compiled object or a library");
    const bool is_library = has_option(order.options, "-create-library");
    program = Ref<Program>::make(context, all);
    carry_out(program, order, [&](cl_device_id device) {
      return compile_for(device,
                         {.inputs = linkable_images({inputs, input_count}, device),
                          .options = order.options,
                          .stage = is_library ? image::Stage::library : image::Stage::executable});
    });
  });
  if (code != nullptr) {
    *code = result;
  }
  // A program that failed to link is still returned, since it holds the log.
  const bool has_program = result == CL_SUCCESS || result == CL_LINK_PROGRAM_FAILURE;
  return has_program ? std::move(program).hand_over() : nullptr;
}
