// The entry points of both APIs that load code, and find kernels and variables in it.

#include <algorithm>

#include "api/cuda/driver/code.hpp"
#include "api/cuda/driver/driver_context.hpp"
#include "api/cuda/driver/entry.hpp"
#include "api/cuda/handle.hpp"
#include "api/cuda/registry.hpp"
#include "base/demangle.hpp"

namespace weft::cuda::driver {
namespace {

/// What a CUmodule and a CUlibrary stand for. A module is for one device, and a library for all.
/// A CUfunction and a CUkernel are both the address of a kernel in its image.
class Loaded {
 public:
  using Handle = CUmodule;
  static constexpr const char* noun = "module or library";
  static constexpr cudaError_t invalid = cudaErrorInvalidResourceHandle;

  Loaded(std::shared_ptr<Module> module, const Context* only)
      : module_(std::move(module)), only_(only) {
    add_module(module_);
  }
  Loaded(const Loaded&) = delete;
  Loaded& operator=(const Loaded&) = delete;
  ~Loaded() { remove_module(*module_); }

  [[nodiscard]] Module& module() const { return *module_; }
  /// Null for a library.
  [[nodiscard]] const Context* only() const { return only_; }

 private:
  std::shared_ptr<Module> module_;
  const Context* only_;
};

Module& module_at(const void* handle) {
  return unwrap<Loaded>(static_cast<CUmodule>(const_cast<void*>(handle))).module();
}

bool is_managed(const image::Variable& variable) {
  return variable.kind == image::VariableKind::managed;
}

/// Kernels in flight keep their code and their variables, but not the managed ones.
void unload(void* handle, bool is_library) {
  const Loaded& loaded = unwrap<Loaded>(static_cast<CUmodule>(handle));
  require(is_library == (loaded.only() == nullptr), cudaErrorNotPermitted, "it is for {}",
          is_library ? "cuModuleUnload" : "cuLibraryUnload");
  if (std::ranges::any_of(loaded.module().image().variables, is_managed)) {
    std::ranges::for_each(contexts(), &Context::await_work);
  }
  withdraw<Loaded>(static_cast<CUmodule>(handle));
}

constexpr Possession a_module{
    [](const void* key) -> std::shared_ptr<void> { return find<Loaded>(key); },
    [](void* key) { return boundary("cuModuleUnload", [&] { unload(key, false); }); }};

void end_modules_at_resets() {
  [[maybe_unused]] static const bool ends_at_reset = at_every_reset([](Context& context) {
    withdraw_if<Loaded>([&](const Loaded& loaded) { return loaded.only() == &context; });
  });
}

/// `read` gives the Code.
template <class Read>
CUmodule load(Read read, JitOptions options, bool is_library) {
  Context& context = current_context();
  const Context* const only = is_library ? nullptr : &context;
  return options.run([&] {
    auto module = std::make_shared<Module>(build_executable(read(), context, options), only);
    if (!is_library) {
      module->preload(context);
    }
    return publish(std::make_shared<Loaded>(std::move(module), only));
  });
}

template <class Read>
void load_module(CUmodule* module, Read read, const JitOptions& options) {
  CUmodule& made = out(module, "the place for the module");
  end_modules_at_resets();
  made = load(read, options, false);
  own(made, a_module);
}

template <class Read>
void load_library(cudaLibrary_t* library, Read read, const JitOptions& jit,
                  const cudaLibraryOption* options, unsigned count) {
  cudaLibrary_t& made = out(library, "the place for the library");
  require(count == 0 || options != nullptr, cudaErrorInvalidValue, "the list of options is null");
  for (const cudaLibraryOption option : std::span(options, count)) {
    require_enumerator(option, cudaLibraryBinaryIsPreserved, "library option");
    require(option == cudaLibraryBinaryIsPreserved, cudaErrorNotSupported,
            "tables of unified functions are not supported");
  }
  made = as<cudaLibrary_t>(load(read, jit, true));
}

cudaKernel_t handle_of(const image::Kernel& kernel) { return as<cudaKernel_t>(&kernel); }

cudaKernel_t kernel_named(const Module& module, const char* name) {
  if (const image::Kernel* const kernel = module.find_kernel(&out(name, "the name"))) {
    return handle_of(*kernel);
  }
  for (const image::Kernel& kernel : module.image().kernels) {
    require(!demangle(kernel.name).starts_with(std::string(name) + '('), cudaErrorSymbolNotFound,
            "there is no kernel '{}'. Ask for '{}', or declare it extern \"C\"", name, kernel.name);
  }
  refuse(cudaErrorSymbolNotFound, "there is no kernel '{}'", name);
}

void get_variable(void** pointer, std::size_t* bytes, Module& module, const char* name,
                  bool must_be_managed) {
  require(pointer != nullptr || bytes != nullptr, cudaErrorInvalidValue,
          "there is no place for either answer");
  const image::Variable* const variable = module.find_variable(&out(name, "the name"));
  require(variable != nullptr && (!must_be_managed || is_managed(*variable)),
          cudaErrorSymbolNotFound, "there is no {}variable '{}'", must_be_managed ? "managed " : "",
          name);
  const std::span<std::byte> storage = module.variable(current_context(), name);
  write_if_asked(pointer, storage.data());
  write_if_asked(bytes, storage.size());
}

CUmodule home_of(const void* kernel) {
  const std::shared_ptr<Module> module = module_of(kernel);
  CUmodule home = nullptr;
  core::SlotTable<Slot<Loaded>>::for_each([&](Slot<Loaded>& slot) {
    if (const auto loaded = slot.share(); loaded && &loaded->module() == module.get()) {
      home = reinterpret_cast<CUmodule>(&slot);
    }
  });
  require(home != nullptr, cudaErrorNotSupported,
          "a kernel that was built into the program has no handle for its module");
  return home;
}

}  // namespace
}  // namespace weft::cuda::driver

using namespace weft;
using namespace weft::cuda;
using namespace weft::cuda::driver;

cudaError_t cudaLibraryLoadData(cudaLibrary_t* library, const void* image,
                                cudaJitOption* jit_options, void** jit_values, unsigned jit_count,
                                cudaLibraryOption* options, void** /*values*/, unsigned count) {
  return boundary(__func__, [&] {
    load_library(
        library, [&] { return Code::at(image); },
        {jit_count, as<CUjit_option*>(jit_options), jit_values}, options, count);
  });
}

cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t* library, const char* path,
                                    cudaJitOption* jit_options, void** jit_values,
                                    unsigned jit_count, cudaLibraryOption* options,
                                    void** /*values*/, unsigned count) {
  return boundary(__func__, [&] {
    load_library(
        library, [&] { return Code::in_file(path); },
        {jit_count, as<CUjit_option*>(jit_options), jit_values}, options, count);
  });
}

cudaError_t cudaLibraryUnload(cudaLibrary_t library) {
  return boundary(__func__, [&] { unload(library, true); });
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t* kernel, cudaLibrary_t library, const char* name) {
  return boundary(__func__, [&] {
    out(kernel, "the place for the kernel") = kernel_named(module_at(library), name);
  });
}

cudaError_t cudaLibraryGetKernelCount(unsigned* count, cudaLibrary_t library) {
  return boundary(__func__,
                  [&] { out(count, "count") = module_at(library).image().kernels.size(); });
}

cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t* kernels, unsigned count,
                                        cudaLibrary_t library) {
  return boundary(__func__, [&] {
    const std::span all(module_at(library).image().kernels);
    std::ranges::transform(all.first(std::min<std::size_t>(count, all.size())),
                           &out(kernels, "the place for the kernels"), handle_of);
  });
}

cudaError_t cudaLibraryGetGlobal(void** pointer, size_t* bytes, cudaLibrary_t library,
                                 const char* name) {
  return boundary(__func__, [&] { get_variable(pointer, bytes, module_at(library), name, false); });
}

cudaError_t cudaLibraryGetManaged(void** pointer, size_t* bytes, cudaLibrary_t library,
                                  const char* name) {
  return boundary(__func__, [&] { get_variable(pointer, bytes, module_at(library), name, true); });
}

cudaError_t cudaGetKernel(cudaKernel_t* handle, const void* kernel) {
  return boundary(__func__, [&] {
    module_of(kernel);
    out(handle, "the place for the handle") = as<cudaKernel_t>(kernel);
  });
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t* handle, const void* kernel) {
  return boundary(__func__, [&] {
    find_function(current_context(), kernel);
    out(handle, "the place for the handle") = as<cudaFunction_t>(kernel);
  });
}

CUresult cuModuleLoad(CUmodule* module, const char* path) {
  return enter(__func__, Needs::context,
               [&] { load_module(module, [&] { return Code::in_file(path); }, {}); });
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return enter(__func__, Needs::context,
               [&] { load_module(module, [&] { return Code::at(image); }, {}); });
}

CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image) {
  return cuModuleLoadData(module, image);
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count,
                            CUjit_option* options, void** values) {
  return enter(__func__, Needs::context, [&] {
    load_module(module, [&] { return Code::at(image); }, {count, options, values});
  });
}

CUresult cuModuleUnload(CUmodule module) {
  return enter(__func__, Needs::context, [&] { unload(module, false); });
}

CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode* mode) {
  return enter(__func__, Needs::nothing, [&] { out(mode, "mode") = CU_MODULE_LAZY_LOADING; });
}

CUresult cuLibraryGetModule(CUmodule* module, CUlibrary library) {
  return enter(__func__, Needs::context, [&] {
    module_at(library).preload(current_context());
    out(module, "the place for the module") = as<CUmodule>(library);
  });
}

CUresult cuFuncGetModule(CUmodule* module, CUfunction function) {
  return enter(__func__, Needs::init,
               [&] { out(module, "the place for the module") = home_of(function); });
}

CUresult cuKernelGetLibrary(CUlibrary* library, CUkernel kernel) {
  return enter(__func__, Needs::init,
               [&] { out(library, "the place for the library") = as<CUlibrary>(home_of(kernel)); });
}

WEFT_FORWARD(cuModuleGetFunction, 3, context, cudaLibraryGetKernel)
WEFT_FORWARD(cuModuleGetFunctionCount, 2, init, cudaLibraryGetKernelCount)
WEFT_FORWARD(cuModuleEnumerateFunctions, 3, init, cudaLibraryEnumerateKernels)
WEFT_FORWARD(cuModuleGetGlobal_v2, 4, context, cudaLibraryGetGlobal)

WEFT_FORWARD(cuLibraryLoadData, 8, init, cudaLibraryLoadData)
WEFT_FORWARD(cuLibraryLoadFromFile, 8, init, cudaLibraryLoadFromFile)
WEFT_FORWARD(cuLibraryUnload, 1, init, cudaLibraryUnload)
WEFT_FORWARD(cuLibraryGetKernel, 3, init, cudaLibraryGetKernel)
WEFT_FORWARD(cuLibraryGetKernelCount, 2, init, cudaLibraryGetKernelCount)
WEFT_FORWARD(cuLibraryEnumerateKernels, 3, init, cudaLibraryEnumerateKernels)
WEFT_FORWARD(cuLibraryGetGlobal, 4, context, cudaLibraryGetGlobal)
WEFT_FORWARD(cuLibraryGetManaged, 4, init, cudaLibraryGetManaged)
WEFT_FORWARD(cuKernelGetFunction, 2, context, cudaGetFuncBySymbol)
