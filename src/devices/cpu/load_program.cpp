#include "devices/cpu/load_program.hpp"

#include "base/error.hpp"
#include "devices/cpu/cpu_kernel.hpp"
#include "devices/cpu/shared_object.hpp"

namespace weft::cpu {

core::Program load_program(const image::Image& executable, std::span<void* const> managed,
                           unsigned threads, const std::shared_ptr<KernelHeap>& heap) {
  core::Program program;
  if (executable.kernels.empty() && executable.variables.empty()) {
    return program;
  }
  const image::NativeCode& native = executable.native.value();
  const auto code = std::make_shared<const SharedObject>(native.shared_object);
  for (std::size_t index = 0; index < executable.kernels.size(); ++index) {
    const image::NativeKernel& kernel = native.kernels.at(index);
    const auto entry = reinterpret_cast<image::CpuEntry>(code->address_of(kernel.symbol));
    program.kernels.push_back(
        std::make_shared<CpuKernel>(executable.kernels[index], kernel, entry, code, threads, heap));
  }
  for (const image::Variable& variable : executable.variables) {
    void* address = code->address_of(std::string(image::variable_symbol_prefix) + variable.name);
    if (variable.kind == image::VariableKind::managed) {
      if (managed.empty()) {
        fail(Cause::invalid_image, "the host has no memory for the managed variable '{}'",
             variable.name);
      }
      address = *static_cast<void**>(address) = managed.front();
      managed = managed.subspan(1);
    }
    program.variables.emplace_back(code, static_cast<std::byte*>(address));
  }
  return program;
}

}  // namespace weft::cpu
