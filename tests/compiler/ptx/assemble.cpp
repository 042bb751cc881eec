// weft-assemble PTXAS PATH... has ptxas assemble the PTX of every kernel that it finds. A path is
// an OpenCL C file, a file with images in it, such as a CUDA program, an entry of the kernel
// cache, or a folder of those.

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <set>
#include <span>

#include "base/cache_folder.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "compiler/support/built_program.hpp"
#include "image/encoding.hpp"
#include "image/gpu_names.hpp"

namespace weft::test {
namespace {

namespace fs = std::filesystem;

constexpr int skipped = 77;
constexpr const char* cache_entry = ".entry";
/// It still reads PTX that was written for older ones.
constexpr std::uint32_t oldest_in_ptxas = 75;

/// Bytes that only look like the start of an image are passed over.
std::set<std::string> images_in(std::string_view bytes) {
  constexpr std::string_view magic = "WFTI";
  std::set<std::string> images;
  for (auto at = bytes.find(magic); at != std::string::npos; at = bytes.find(magic, at + 1)) {
    try {
      const std::string_view found = bytes.substr(at, image::size_of_image(bytes.substr(at)));
      if (image::decode_image(found).stage == image::Stage::executable) images.emplace(found);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    }
  }
  return images;
}

/// What a test has built from its own text for a GPU. Other languages' kernels are in their
/// programs.
std::vector<image::Request> opencl_program_in(std::string_view entry) {
  const image::Image built = image::decode_reply(entry.substr(entry.find("WFTR"))).image;
  if (!built.gpu || built.compute_capability != 0 || built.kernels.empty() ||
      built.kernels.front().sycl)
    return {};
  return {{.inputs = {built}}};
}

std::vector<image::Request> programs_in(const fs::path& file) {
  const std::string bytes = read_file(file);
  if (file.extension() == ".cl") {
    return {{.source = image::SourceFile{file, bytes}, .options = "-cl-std=CL3.0"}};
  }
  if (file.extension() == cache_entry) return opencl_program_in(bytes);
  std::vector<image::Request> programs;
  for (const std::string& found : images_in(bytes)) {
    programs.push_back({.inputs = {image::decode_image(found)}});
  }
  return programs;
}

bool accepts(std::string ptxas, const image::GpuCode& code) {
  const Descriptor text = memory_file("ptx", code.ptx);
  std::array<std::string, 3> words = {
      fmt::format("-arch=sm_{}", std::max(code.target.capability, oldest_in_ptxas)), "-o=/dev/null",
      fmt::format("/proc/{}/fd/{}", getpid(), text.get())};
  std::array<char*, 5> arguments = {ptxas.data(), words[0].data(), words[1].data(),
                                    words[2].data()};
  pid_t child = 0;
  int status = 0;
  return posix_spawn(&child, ptxas.c_str(), nullptr, nullptr, arguments.data(), environ) == 0 &&
         waitpid(child, &status, 0) == child && status == 0;
}

/// Returns the number of kernels.
std::size_t assemble(const std::string& ptxas, const fs::path& file) {
  std::size_t kernels = 0;
  for (image::Request& request : programs_in(file)) {
    std::vector<image::GpuTarget> targets = {{75}, {90}};
    // CUDA's functions have other forms for these.
    if (!request.source && request.inputs.front().compute_capability != 0) {
      targets.insert(targets.end(), {{70}, {80}});
    }
    // A program that was built for a later one than usual may have its instructions inline.
    const std::uint32_t told = request.source ? 0 : request.inputs.front().compute_capability;
    std::erase_if(targets, [&](image::GpuTarget each) {
      return told > 75 && each.capability < std::min(told, 90U);
    });
    for (const image::GpuTarget target : targets) {
      request.gpu = target;
      const image::Reply reply = compile(request);
      if (!reply.image.gpu || !accepts(ptxas, *reply.image.gpu)) {
        fail(Cause::internal, "{} fails for {}\n{}", file.string(), name_of(target), reply.log);
      }
      if (target.capability == 90) kernels += reply.image.kernels.size();
    }
  }
  return kernels;
}

std::size_t assemble_all(const std::string& ptxas, const fs::path& path) {
  if (!fs::is_directory(path)) return assemble(ptxas, path);
  std::size_t kernels = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
    // The cache keeps copies of sources for debuggers, without the options that they need.
    const bool is_copy = entry.path().parent_path().extension() == CacheFolder::source_suffix;
    if (entry.is_regular_file() && !is_copy) kernels += assemble(ptxas, entry.path());
  }
  return kernels;
}

}  // namespace
}  // namespace weft::test

int main(int argc, char** argv) try {
  if (argc < 3) weft::fail(weft::Cause::invalid_value, "expected PTXAS PATH...");
  if (access(argv[1], X_OK) != 0) {
    fmt::print("Skipped: ptxas, which comes with NVIDIA's CUDA toolkit, is not installed\n");
    return weft::test::skipped;
  }
  for (const char* path : std::span(argv + 2, argv + argc)) {
    const std::size_t kernels = weft::test::assemble_all(argv[1], path);
    if (kernels == 0) weft::fail(weft::Cause::invalid_value, "there is no kernel in {}", path);
    fmt::print("{}: {} kernels\n", path, kernels);
  }
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
