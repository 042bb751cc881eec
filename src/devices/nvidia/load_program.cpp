#include "devices/nvidia/load_program.hpp"

#include "base/error.hpp"
#include "devices/nvidia/gpu_kernel.hpp"

namespace weft::nvidia {
namespace {

constexpr std::string_view loading = "load a program";

Owned<ModuleHandle> load_module(Gpu& gpu, const std::string& ptx) {
  std::array<char, 4096> log{};
  std::array options{JitOption::error_log, JitOption::error_log_bytes};
  std::array<void*, 2> values{log.data(), reinterpret_cast<void*>(log.size() - 1)};
  ModuleHandle module = nullptr;
  const Result result = gpu.driver().cuModuleLoadDataEx(&module, ptx.c_str(), options.size(),
                                                        options.data(), values.data());
  if (result != Result::success && log[0] != '\0') {
    fail(Cause::invalid_image, "the driver of {} refuses the program:\n{}", gpu.name(), log.data());
  }
  gpu.check(result, loading);
  return {module, {&gpu, &Driver::cuModuleUnload}};
}

/// Null if there is none of that name.
std::byte* find_variable(Gpu& gpu, ModuleHandle module, const char* name) {
  std::byte* address = nullptr;
  std::size_t bytes = 0;
  const Result result = gpu.driver().cuModuleGetGlobal(&address, &bytes, module, name);
  if (result == Result::not_found) {
    return nullptr;
  }
  gpu.check(result, loading);
  return address;
}

template <class Value>
void store(Gpu& gpu, std::byte* variable, const Value& value) {
  upload(gpu, variable, std::as_bytes(std::span(&value, 1)), loading);
}

}  // namespace

core::Program load_program(Gpu& gpu, const image::Image& executable,
                           std::span<void* const> managed) {
  core::Program program;
  if (executable.kernels.empty() && executable.variables.empty()) {
    return program;
  }
  const image::GpuCode& code = executable.gpu.value();
  const Current current(gpu);
  const std::shared_ptr<DriverModule> module = load_module(gpu, code.ptx);

  for (std::size_t index = 0; index < executable.kernels.size(); ++index) {
    const image::GpuKernel& kernel = code.kernels.at(index);
    FunctionHandle function = nullptr;
    gpu.check(gpu.driver().cuModuleGetFunction(&function, module.get(), kernel.symbol.c_str()),
              loading);
    program.kernels.push_back(
        std::make_shared<GpuKernel>(gpu, executable.kernels[index], kernel, function, module));
  }
  for (std::size_t index = 0; index < executable.variables.size(); ++index) {
    const image::Variable& variable = executable.variables[index];
    std::byte* address =
        find_variable(gpu, module.get(), image::gpu_variable_symbol(index).c_str());
    const bool is_managed = variable.kind == image::VariableKind::managed;
    if ((address == nullptr && variable.bytes != 0) || (is_managed && managed.empty())) {
      fail(Cause::invalid_image, "there is no memory for the variable '{}'", variable.name);
    }
    if (is_managed) {
      store(gpu, address, managed.front());
      address = static_cast<std::byte*>(managed.front());
      managed = managed.subspan(1);
    }
    program.variables.emplace_back(module, address);
  }
  if (std::byte* const mailbox = find_variable(gpu, module.get(), image::gpu_mailbox_symbol)) {
    store(gpu, mailbox, gpu.open_mailbox());
  }
  return program;
}

}  // namespace weft::nvidia
