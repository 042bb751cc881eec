#include "runtime/language.hpp"

#include <dlfcn.h>

#include <array>
#include <atomic>
#include <filesystem>

#include "base/error.hpp"
#include "base/version.hpp"
#include "runtime/installation.hpp"

namespace weft::runtime {
namespace {

std::array<std::atomic<Language*>, 3> languages{};

std::filesystem::path library_of(Language::Name name) {
  std::filesystem::path library = find_installation().opencl_library;
  if (name != Language::Name::opencl) {
    const std::string release(version());
    library.replace_filename(fmt::format("libweft-{}.so.{}",
                                         name == Language::Name::cuda ? "cuda" : "sycl",
                                         release.substr(0, release.find('.'))));
  }
  return library;
}

[[noreturn]] void refuse_buffer() {
  fail(Cause::invalid_value, "a cl_mem can be used only with a cl_command_queue");
}

}  // namespace

Language* Language::find(Name name) { return languages.at(static_cast<std::size_t>(name)); }

Language& Language::load(Name name) {
  if (find(name) == nullptr && dlopen(library_of(name).c_str(), RTLD_NOW) == nullptr) {
    fail(Cause::system, "a part of Weft cannot be loaded: {}", dlerror());
  }
  return *find(name);
}

void Language::enrol(Name name, Language& language) {
  languages.at(static_cast<std::size_t>(name)) = &language;
}

std::shared_ptr<core::Buffer> Language::buffer_of(void* /*queue*/, void* /*buffer*/) {
  refuse_buffer();
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): OpenCL's keeps it.
Language::View Language::view_buffer(std::shared_ptr<core::Buffer> /*buffer*/, void* /*queue*/) {
  refuse_buffer();
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): CUDA's keeps it.
std::shared_ptr<core::Task> Language::submit_step(void* /*queue*/, Recorded /*step*/) {
  fail(Cause::invalid_value, "this call takes only a cudaStream_t");
}

}  // namespace weft::runtime
