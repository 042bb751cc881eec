#include "api/opencl/kernel.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "api/opencl/memory.hpp"
#include "api/opencl/sampler.hpp"
#include "base/units.hpp"
#include "core/address_table.hpp"
#include "core/check/handles.hpp"
#include "image/opencl_features.hpp"

namespace weft::opencl {
namespace {

bool have_same_parameters(const image::Kernel& a, const image::Kernel& b) {
  return std::ranges::equal(a.arguments, b.arguments, [](const auto& x, const auto& y) {
    return x.kind == y.kind && x.offset == y.offset && x.size == y.size;
  });
}

template <class Handle>
Handle handle_at(const void* value) {
  Handle handle = nullptr;
  if (value != nullptr) {
    std::memcpy(static_cast<void*>(&handle), value, sizeof handle);
  }
  return handle;
}

[[noreturn]] void refuse_local_memory(const core::Kernel& code, const core::Device& device,
                                      std::uint64_t needed) {
  const std::uint64_t own = code.traits().local_bytes;
  refuse(CL_OUT_OF_RESOURCES,
         "cannot launch '{}' on {}: a work-group needs {} of local memory and the limit is {}. The "
         "kernel's variables take {} and its arguments ask for {}. Use less{}",
         code.signature().name, device.name(), to_string(Size{needed}),
         to_string(Size{device.limits().local_bytes}), to_string(Size{own}),
         to_string(Size{needed - own}),
         device.kind() == core::DeviceKind::cpu ? ", or raise WEFT_CPU_LOCAL_MEMORY" : "");
}

}  // namespace

Kernel::Kernel(const Program::Attachment& attachment, std::string_view name)
    : attachment_(attachment) {
  require(!name.ends_with(image::partial_twin_suffix), CL_INVALID_KERNEL_NAME,
          "the program has no kernel named '{}'", name);
  std::size_t executables = 0;
  for (cl_device_id device : program()->devices()) {
    const std::shared_ptr<const Build> build = program()->build_for(device);
    if (!build->is_executable()) {
      continue;
    }
    ++executables;
    if (auto found = build->code->kernel(std::string(name))) {
      code_.push_back({device, std::move(found),
                       build->code->kernel(fmt::format("{}{}", name, image::partial_twin_suffix))});
    }
  }
  require(!code_.empty(), CL_INVALID_KERNEL_NAME, "the program has no kernel named '{}'", name);
  const auto agrees = [&](const Code& code) {
    return have_same_parameters(code.kernel->signature(), signature());
  };
  require(code_.size() == executables && std::ranges::all_of(code_, agrees),
          CL_INVALID_KERNEL_DEFINITION, "'{}' differs between the program's devices", name);
  arguments_.resize(signature().arguments.size());
  block_.resize(signature().argument_bytes);
}

Kernel::Kernel(const Kernel& other)
    : attachment_(other.attachment_),
      code_(other.code_),
      uses_pointers_(other.uses_pointers_.load()) {
  const std::scoped_lock hold(other.lock_);
  arguments_ = other.arguments_;
  block_ = other.block_;
}

const Kernel::Code* Kernel::find_code(cl_device_id device) const {
  const auto found = find_nearest(code_, device, &Code::device);
  return found != code_.end() ? &*found : nullptr;
}

const core::Kernel* Kernel::code_for(cl_device_id device) const {
  const Code* const code = find_code(device);
  return code != nullptr ? code->kernel.get() : nullptr;
}

const image::Argument& Kernel::parameter(cl_uint index) const {
  require(index < arguments_.size(), CL_INVALID_ARG_INDEX,
          "'{}' takes {} arguments, so there is none at index {}", signature().name,
          arguments_.size(), index);
  return signature().arguments[index];
}

void Kernel::require_of_argument(cl_uint index, bool condition, cl_int code,
                                 const char* rule) const {
  const image::Argument& wanted = signature().arguments[index];
  require(condition, code, "argument {} of '{}' ({} {}) {}", index, signature().name,
          wanted.type_name, wanted.name, rule);
}

Kernel::Argument Kernel::memory_argument(cl_uint index, cl_mem handle) {
  const image::Argument& wanted = signature().arguments[index];
  const bool wants_image = wanted.kind == image::ArgumentKind::texture;
  if (handle == nullptr && !wants_image) {
    return {.is_set = true};
  }
  const Memory* const memory = find<Memory>(handle);
  if (memory == nullptr && check::is_on()) {
    check::Handles::instance().report_if_released(handle);
  }
  const Image* const image = memory != nullptr ? memory->image() : nullptr;
  require_of_argument(index,
                      memory != nullptr && &memory->context() == &context() &&
                          (image != nullptr ? image->type->name : "") == wanted.texture_type,
                      CL_INVALID_MEM_OBJECT,
                      wants_image ? "needs a live image of that type and of the kernel's context"
                                  : "needs a live buffer of the kernel's context");
  const bool is_read_only = (memory->flags() & CL_MEM_READ_ONLY) != 0;
  require_of_argument(index, !wanted.is_written || !is_read_only, CL_INVALID_ARG_VALUE,
                      "is written, and the image is CL_MEM_READ_ONLY");
  require_of_argument(index, !wanted.is_read || (memory->flags() & CL_MEM_WRITE_ONLY) == 0,
                      CL_INVALID_ARG_VALUE, "is read, and the image is CL_MEM_WRITE_ONLY");
  if (memory->uses_svm()) {
    expect_pointers();
  }
  const bool only_reads = wanted.kind == image::ArgumentKind::constant_pointer || is_read_only ||
                          (wants_image && !wanted.is_written);
  return {.is_set = true,
          .is_buffer = true,
          .access = only_reads ? core::Access::read : core::Access::modify,
          .handle = handle,
          .buffer = memory->core(),
          .texture = image != nullptr ? image->texture : nullptr};
}

void Kernel::set_argument(cl_uint index, std::size_t size, const void* value) {
  const image::Argument& wanted = parameter(index);
  const auto require_that = [&](bool condition, cl_int code, const char* rule) {
    require_of_argument(index, condition, code, rule);
  };
  const auto require_size = [&](std::size_t expected) {
    require(size == expected, CL_INVALID_ARG_SIZE,
            "argument {} of '{}' ({} {}) takes {} bytes, not {}", index, signature().name,
            wanted.type_name, wanted.name, expected, size);
  };

  Argument argument{.is_set = true};
  std::uint64_t word = 0;
  const void* bytes = &word;
  if (wanted.kind == image::ArgumentKind::value) {
    require_that(value != nullptr, CL_INVALID_ARG_VALUE, "needs a value, not null");
    require_size(wanted.size);
    bytes = value;
  } else if (wanted.kind == image::ArgumentKind::local_pointer) {
    require_that(value == nullptr, CL_INVALID_ARG_VALUE, "is local, so its value must be null");
    require_that(size != 0, CL_INVALID_ARG_SIZE, "is local, and needs a size above 0");
    word = size;
  } else if (wanted.kind == image::ArgumentKind::sampler) {
    require_size(sizeof(cl_sampler));
    const Sampler* const sampler = find<Sampler>(handle_at<cl_sampler>(value));
    require_that(sampler != nullptr && &sampler->context() == &context(), CL_INVALID_SAMPLER,
                 "needs a live sampler of the kernel's context");
    word = sampler->flags();
  } else {
    require_size(sizeof(cl_mem));
    argument = memory_argument(index, handle_at<cl_mem>(value));
  }
  const std::scoped_lock hold(lock_);
  std::copy_n(static_cast<const std::byte*>(bytes), wanted.size, block_.begin() + wanted.offset);
  arguments_[index] = std::move(argument);
}

void Kernel::set_pointer(cl_uint index, const void* pointer) {
  const image::Argument& wanted = parameter(index);
  require(wanted.kind == image::ArgumentKind::global_pointer ||
              wanted.kind == image::ArgumentKind::constant_pointer,
          CL_INVALID_ARG_VALUE,
          "argument {} of '{}' ({} {}) is no pointer to global or constant memory", index,
          signature().name, wanted.type_name, wanted.name);
  expect_pointers();
  const std::scoped_lock hold(lock_);
  std::memcpy(&block_[wanted.offset], static_cast<const void*>(&pointer), sizeof pointer);
  arguments_[index] = {.is_set = true};
}

std::uint64_t Kernel::local_bytes(const core::Kernel& code) const {
  const std::scoped_lock hold(lock_);
  return count_local_bytes(code);
}

std::uint64_t Kernel::count_local_bytes(const core::Kernel& code) const {
  std::uint64_t total = code.traits().local_bytes;
  for (const image::Argument& parameter : code.signature().arguments) {
    if (parameter.kind == image::ArgumentKind::local_pointer) {
      std::uint64_t size = 0;
      std::memcpy(&size, &block_[parameter.offset], sizeof size);
      total += std::min(size, std::numeric_limits<std::uint64_t>::max() - total);
    }
  }
  return total;
}

image::GroupShape Kernel::group_shape_for(const core::Kernel& code, const core::Extent& items) {
  const std::scoped_lock hold(lock_);
  if (last_choice_.code != &code || last_choice_.items != items) {
    last_choice_ = {&code, items, code.choose_group_shape(items)};
  }
  return last_choice_.shape;
}

core::Launch Kernel::launch_on(cl_device_id device, const core::Grid& grid) const {
  const Code& code = *find_code(device);
  core::Launch launch{.kernel = grid.piece && code.twin ? code.twin : code.kernel,
                      .grid = grid,
                      .most_compute_units = device->share};
  const std::vector<image::Argument>& parameters = signature().arguments;
  if (uses_pointers_.load(std::memory_order_relaxed)) {
    launch.largest_allocation_bytes =
        std::max<std::uint64_t>(core::AddressTable::instance().largest_bytes(), 1);
  }

  const std::scoped_lock hold(lock_);
  launch.arguments = block_;
  launch.bindings.reserve(std::ranges::count_if(arguments_, &Argument::is_buffer));
  for (std::size_t index = 0; index < arguments_.size(); ++index) {
    const Argument& argument = arguments_[index];
    require(argument.is_set, CL_INVALID_KERNEL_ARGS, "argument {} of '{}' ({}) has not been set",
            index, signature().name, parameters[index].name);
    if (argument.is_buffer) {
      if (check::is_on() && find<Memory>(argument.handle) == nullptr) {
        check::Handles::instance().report_if_released(
            argument.handle, fmt::format("it is argument {} of '{}' ({})", index, signature().name,
                                         parameters[index].name));
      }
      launch.bindings.push_back({argument.buffer.lock(), parameters[index].offset, argument.access,
                                 argument.texture.lock()});
      const core::Launch::Binding& binding = launch.bindings.back();
      require(parameters[index].kind == image::ArgumentKind::texture ? binding.texture != nullptr
                                                                     : binding.buffer != nullptr,
              CL_INVALID_KERNEL_ARGS,
              "the buffer that is argument {} of '{}' ({}) has been released", index,
              signature().name, parameters[index].name);
    }
  }
  if (const std::uint64_t needed = count_local_bytes(*launch.kernel);
      needed > device->core->limits().local_bytes) {
    refuse_local_memory(*launch.kernel, *device->core, needed);
  }
  return launch;
}

}  // namespace weft::opencl

using namespace weft::opencl;

cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* code) {
  return boundary(__func__, program, code, [&] {
    const Program::Attachment attachment{Ref<Program>(program)};
    require(name != nullptr, CL_INVALID_VALUE, "kernel_name is null");
    return create<Kernel>(attachment, name);
  });
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel* kernels,
                                cl_uint* count) {
  return boundary(__func__, program, [&] {
    const Program::Attachment attachment{Ref<Program>(program)};
    const std::shared_ptr<const Build> build = attachment.program()->executable();
    const std::vector<std::string> names = build->kernel_names();
    if (kernels != nullptr) {
      require(room >= names.size(), CL_INVALID_VALUE,
              "the program has {} kernels and num_kernels is {}", names.size(), room);
      build->code->complete();
      std::vector<Ref<Kernel>> made;
      made.reserve(names.size());
      for (const std::string& name : names) {
        made.push_back(Ref<Kernel>::make(attachment, name));
      }
      std::ranges::transform(made, kernels,
                             [](Ref<Kernel>& kernel) { return std::move(kernel).hand_over(); });
    }
    if (count != nullptr) {
      *count = names.size();
    }
  });
}

cl_kernel clCloneKernel(cl_kernel kernel, cl_int* code) {
  return boundary(__func__, kernel, code, [&] { return create<Kernel>(unwrap<Kernel>(kernel)); });
}

cl_int clRetainKernel(cl_kernel kernel) {
  return boundary(__func__, kernel, [&] { retain<Kernel>(kernel); });
}

cl_int clReleaseKernel(cl_kernel kernel) {
  return boundary(__func__, kernel, [&] { release<Kernel>(kernel); });
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  return boundary(__func__, kernel,
                  [&] { unwrap<Kernel>(kernel).set_argument(index, size, value); });
}
