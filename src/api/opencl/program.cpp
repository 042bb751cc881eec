#include "api/opencl/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "api/opencl/answer.hpp"
#include "base/error.hpp"
#include "image/encoding.hpp"
#include "image/opencl_features.hpp"
#include "runtime/spirv_translator.hpp"

namespace weft::opencl {
namespace {

std::string binary_of(const Build& build) {
  const auto whole = build.is_executable() ? build.code->complete() : build.image;
  return whole ? image::encode(*whole) : "";
}

void answer_binary_sizes(const Program& program, const Answer& answer) {
  std::vector<std::size_t> sizes;
  for (const auto& build : program.builds()) {
    sizes.push_back(binary_of(*build).size());
  }
  answer.list(sizes);
}

/// The answer is an array of the application's pointers, each null or with room for one binary.
void answer_binaries(const Program& program, const Answer& answer) {
  const Program::Builds builds = program.builds();
  auto* const targets = static_cast<char**>(answer.room_for(builds.size() * sizeof(char*)));
  for (std::size_t index = 0; targets != nullptr && index < builds.size(); ++index) {
    if (targets[index] != nullptr) {
      std::ranges::copy(binary_of(*builds[index]), targets[index]);
    }
  }
}

cl_program_binary_type binary_type(const Build& build) {
  if (!build.image) {
    return CL_PROGRAM_BINARY_TYPE_NONE;
  }
  switch (build.image->stage) {
    case image::Stage::object:
      return CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
    case image::Stage::library:
      return CL_PROGRAM_BINARY_TYPE_LIBRARY;
    default:
      return CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
  }
}

/// Gives every binary its status before refusing the first bad one.
std::vector<std::shared_ptr<const image::Image>> decode_binaries(cl_uint count,
                                                                 const std::size_t* sizes,
                                                                 const unsigned char** binaries,
                                                                 cl_int* statuses) {
  std::vector<std::shared_ptr<const image::Image>> images;
  cl_int first_status = CL_SUCCESS;
  std::string first_reason;
  for (cl_uint index = 0; index < count; ++index) {
    cl_int status = CL_SUCCESS;
    std::string reason;
    if (sizes[index] == 0 || binaries[index] == nullptr) {
      status = CL_INVALID_VALUE;
      reason = "it is empty";
    } else {
      try {
        images.push_back(std::make_shared<image::Image>(
            image::decode_image({reinterpret_cast<const char*>(binaries[index]), sizes[index]})));
      } catch (const Error& error) {
        status = CL_INVALID_BINARY;
        reason = error.what();
      }
    }
    if (statuses != nullptr) {
      statuses[index] = status;
    }
    if (first_status == CL_SUCCESS && status != CL_SUCCESS) {
      first_status = status;
      first_reason = fmt::format("cannot use binary {}: {}", index, reason);
    }
  }
  require(first_status == CL_SUCCESS, first_status, "{}", first_reason);
  return images;
}

}  // namespace

std::vector<std::string> Build::kernel_names() const {
  std::vector<std::string> names;
  for (const image::Kernel& kernel : image->kernels) {
    if (!kernel.name.ends_with(image::partial_twin_suffix)) {
      names.push_back(kernel.name);
    }
  }
  return names;
}

Program::Attachment::Attachment(Ref<Program> program) : program_(std::move(program)) {
  build_if_executable_binary(program_);
  const std::scoped_lock hold(program_->mutex_);
  [[maybe_unused]] const auto& executable = program_->find_executable();
  ++program_->attachments_;
}

Program::Attachment::Attachment(const Attachment& other) : program_(other.program_) {
  ++program_->attachments_;
}

Program::Program(Ref<Context> context, std::string source)
    : context_(std::move(context)),
      origin_(Origin::source),
      source_(std::move(source)),
      devices_(context_->devices()),
      builds_(devices_.size(), std::make_shared<Build>()) {}

Program::Program(Ref<Context> context, std::string il, image::SpirvModule module)
    : Program(std::move(context), std::move(il)) {
  origin_ = Origin::il;
  module_ = std::make_unique<image::SpirvModule>(std::move(module));
}

Program::Program(Ref<Context> context, std::vector<cl_device_id> devices,
                 std::span<const std::shared_ptr<const image::Image>> binaries)
    : context_(std::move(context)),
      origin_(binaries.empty() ? Origin::link : Origin::binary),
      devices_(std::move(devices)),
      builds_(devices_.size(), std::make_shared<Build>()) {
  for (std::size_t index = 0; index < binaries.size(); ++index) {
    builds_[index] = std::make_shared<Build>(Build{.image = binaries[index]});
  }
}

std::size_t Program::index_of(cl_device_id device) const {
  unwrap_device(device);
  const auto found = find_nearest(devices_, device);
  require(found != devices_.end(), CL_INVALID_DEVICE, "{} is not a device of the program",
          static_cast<const void*>(device));
  return found - devices_.begin();
}

Program::Builds Program::builds() const {
  const std::scoped_lock hold(mutex_);
  return builds_;
}

std::shared_ptr<const Build> Program::build_for(cl_device_id device) const {
  const std::scoped_lock hold(mutex_);
  return builds_[index_of(device)];
}

const std::shared_ptr<const Build>& Program::find_executable() const {
  const auto found = std::ranges::find_if(builds_, &Build::is_executable);
  require(found != builds_.end(), CL_INVALID_PROGRAM_EXECUTABLE,
          "the program has not been built into an executable");
  return *found;
}

std::shared_ptr<const Build> Program::executable() const {
  const std::scoped_lock hold(mutex_);
  return find_executable();
}

void Program::specialise(cl_uint id, std::span<const std::byte> value) {
  const std::scoped_lock hold(mutex_);
  const std::size_t size = module_->size_of_constant(id);
  require(size != 0, CL_INVALID_SPEC_ID, "the module has no specialisation constant {}", id);
  require(value.data() != nullptr && value.size() == size, CL_INVALID_VALUE,
          "specialisation constant {} takes a value of {} bytes", id, size);
  module_->specialise(id, value);
}

std::string Program::specialised_il() const {
  const std::scoped_lock hold(mutex_);
  return module_->bytes();
}

void Program::begin_builds(std::span<const cl_device_id> devices) {
  const std::scoped_lock hold(mutex_);
  for (cl_device_id device : devices) {
    require(builds_[index_of(device)]->status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION,
            "another build of the program is in progress");
  }
  require(attachments_ == 0, CL_INVALID_OPERATION, "kernels of the program still exist");
  for (cl_device_id device : devices) {
    std::shared_ptr<const Build>& build = builds_[index_of(device)];
    build = std::make_shared<Build>(Build{.status = CL_BUILD_IN_PROGRESS, .image = build->image});
  }
}

void Program::end_build(cl_device_id device, Build build) {
  const std::scoped_lock hold(mutex_);
  const auto ended = std::make_shared<Build>(std::move(build));
  const std::array whole{devices_[index_of(device)]};
  for (std::size_t index = 0; index < devices_.size(); ++index) {
    if (find_nearest(whole, devices_[index]) != whole.end()) {
      builds_[index] = ended;
    }
  }
}

}  // namespace weft::opencl

using namespace weft::opencl;

cl_program clCreateProgramWithSource(cl_context handle, cl_uint count, const char** strings,
                                     const size_t* lengths, cl_int* code) {
  return boundary(__func__, handle, code, [&] {
    Ref<Context> context(handle);
    require(count != 0 && strings != nullptr, CL_INVALID_VALUE, "no source is given");
    std::string source;
    for (cl_uint index = 0; index < count; ++index) {
      require(strings[index] != nullptr, CL_INVALID_VALUE, "string {} is null", index);
      // Many programs count the terminator in a length.
      const bool has_length = lengths != nullptr && lengths[index] != 0;
      source.append(strings[index], has_length ? strnlen(strings[index], lengths[index])
                                               : std::strlen(strings[index]));
    }
    return create<Program>(std::move(context), std::move(source));
  });
}

cl_program clCreateProgramWithIL(cl_context handle, const void* il, size_t size, cl_int* code) {
  return boundary(__func__, handle, code, [&] {
    Ref<Context> context(handle);
    require(weft::runtime::can_translate_spirv(), CL_INVALID_OPERATION,
            "SPIR-V needs Khronos's translator. Install llvm-spirv, or set WEFT_SPIRV_TRANSLATOR");
    require(il != nullptr, CL_INVALID_VALUE, "il is null");
    const std::string bytes(static_cast<const char*>(il), size);
    return create<Program>(std::move(context), bytes, weft::image::SpirvModule(bytes));
  });
}

cl_int clSetProgramSpecializationConstant(cl_program handle, cl_uint id, size_t size,
                                          const void* value) {
  return boundary(__func__, handle, [&] {
    auto& program = unwrap<Program>(handle);
    require(weft::runtime::can_translate_spirv(), CL_INVALID_OPERATION,
            "SPIR-V needs Khronos's translator");
    require(program.origin() == Program::Origin::il, CL_INVALID_PROGRAM,
            "only a program of SPIR-V has specialisation constants");
    program.specialise(id, {static_cast<const std::byte*>(value), size});
  });
}

cl_program clCreateProgramWithBinary(cl_context handle, cl_uint count, const cl_device_id* devices,
                                     const size_t* sizes, const unsigned char** binaries,
                                     cl_int* statuses, cl_int* code) {
  return boundary(__func__, handle, code, [&] {
    Ref<Context> context(handle);
    require(count != 0 && devices != nullptr, CL_INVALID_VALUE, "no device is given");
    for (cl_device_id device : std::span(devices, count)) {
      context->require_device(device);
    }
    require(sizes != nullptr && binaries != nullptr, CL_INVALID_VALUE, "no binary is given");
    return create<Program>(std::move(context), std::vector(devices, devices + count),
                           decode_binaries(count, sizes, binaries, statuses));
  });
}

cl_program clCreateProgramWithBuiltInKernels(cl_context handle, cl_uint count,
                                             const cl_device_id* devices, const char* /*names*/,
                                             cl_int* code) {
  return boundary(__func__, handle, code, [&]() -> cl_program {
    const Context& context = unwrap<Context>(handle);
    require(count != 0 && devices != nullptr, CL_INVALID_VALUE, "no device is given");
    for (cl_device_id device : std::span(devices, count)) {
      context.require_device(device);
    }
    refuse(CL_INVALID_VALUE, "Weft has no built-in kernels");
  });
}

cl_int clRetainProgram(cl_program program) {
  return boundary(__func__, program, [&] { retain<Program>(program); });
}

cl_int clReleaseProgram(cl_program program) {
  return boundary(__func__, program, [&] { release<Program>(program); });
}

cl_int clGetProgramInfo(cl_program handle, cl_program_info name, size_t capacity, void* value,
                        size_t* size) {
  return boundary(__func__, handle, [&] {
    const Program& program = unwrap<Program>(handle);
    const bool is_il = program.origin() == Program::Origin::il;
    const Answer answer(capacity, value, size);
    switch (name) {
      case CL_PROGRAM_REFERENCE_COUNT:
        return answer.value<cl_uint>(reference_count<Program>(handle));
      case CL_PROGRAM_CONTEXT:
        return answer.value<cl_context>(program.owner().handle());
      case CL_PROGRAM_NUM_DEVICES:
        return answer.value<cl_uint>(program.devices().size());
      case CL_PROGRAM_DEVICES:
        return answer.list(program.devices());
      case CL_PROGRAM_SOURCE:
        return answer.text(is_il ? "" : program.source());
      case CL_PROGRAM_IL:
        return is_il ? answer.list(program.source()) : answer.nothing();
      case CL_PROGRAM_BINARY_SIZES:
        return answer_binary_sizes(program, answer);
      case CL_PROGRAM_BINARIES:
        return answer_binaries(program, answer);
      case CL_PROGRAM_NUM_KERNELS:
        return answer.value<size_t>(program.executable()->kernel_names().size());
      case CL_PROGRAM_KERNEL_NAMES:
        return answer.text(fmt::to_string(fmt::join(program.executable()->kernel_names(), ";")));
      case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
      case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
        return answer.value<cl_bool>(CL_FALSE);
      default:
        refuse_query(name);
    }
  });
}

cl_int clGetProgramBuildInfo(cl_program handle, cl_device_id device, cl_program_build_info name,
                             size_t capacity, void* value, size_t* size) {
  return boundary(__func__, handle, [&] {
    const std::shared_ptr<const Build> build = unwrap<Program>(handle).build_for(device);
    const Answer answer(capacity, value, size);
    switch (name) {
      case CL_PROGRAM_BUILD_STATUS:
        return answer.value<cl_build_status>(build->status);
      case CL_PROGRAM_BUILD_OPTIONS:
        return answer.text(build->options);
      case CL_PROGRAM_BUILD_LOG:
        return answer.text(build->log);
      case CL_PROGRAM_BINARY_TYPE:
        return answer.value<cl_program_binary_type>(binary_type(*build));
      case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
        return answer.value<size_t>(build->image ? build->image->global_bytes : 0);
      default:
        refuse_query(name);
    }
  });
}
