#include "compiler/support/built_program.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <numeric>

#include "base/error.hpp"
#include "image/cpu_abi.hpp"
#include "image/print.hpp"
#include "runtime/compiler_client.hpp"

namespace weft::test {
namespace {

struct alignas(image::memory_alignment) Block {
  std::array<std::byte, image::memory_alignment> bytes;
};

std::vector<Block> memory_for(std::size_t bytes) {
  return std::vector<Block>((bytes / sizeof(Block)) + 1);
}

struct PrintingLaunch : image::CpuLaunch {
  std::string* printed = nullptr;
};

int print_to_string(const image::CpuLaunch* launch, const char* format, const std::byte* arguments,
                    std::uint32_t size) {
  *static_cast<const PrintingLaunch*>(launch)->printed +=
      image::format_print(format, {arguments, size});
  return 0;
}

}  // namespace

image::Reply compile(const image::Request& request) {
  Config settings = config();
  settings.cache_size = {};
  return runtime::CompilerClient(settings).compile(request);
}

image::Request request_for(std::string source, std::string options) {
  return {.source = image::SourceFile{"test.cl", std::move(source)},
          .options = std::move(options),
          .target = image::host_cpu_target()};
}

std::vector<image::CpuTarget> runnable_targets() {
  using enum image::CpuTarget;
  std::vector targets = {sse2, sse4, avx2, avx512, neon, sve256, sve512};
  std::erase_if(targets, [](image::CpuTarget target) { return !host_can_run(target); });
  return targets;
}

Grid row_of(std::size_t items) {
  const auto group = static_cast<std::uint32_t>(std::gcd(items, std::size_t{64}));
  return {.groups = {items / group, 1, 1}, .shape = {group, 1, 1}};
}

BuiltProgram::BuiltProgram(const image::Request& request) {
  image::Reply reply = compile(request);
  if (reply.verdict != image::Verdict::built) fail(Cause::internal, "{}", reply.log);
  image_ = std::move(reply.image);
  file_ = memory_file("kernels", image_.native->shared_object);
  void* library = dlopen(fmt::format("/proc/self/fd/{}", file_.get()).c_str(), RTLD_NOW);
  if (library == nullptr) fail(Cause::internal, "{}", dlerror());
  library_.reset(library, dlclose);
}

std::string BuiltProgram::run(std::string_view kernel, const Grid& grid,
                              std::initializer_list<const void*> buffers) const {
  const auto found = std::ranges::find(image_.kernels, kernel, &image::Kernel::name);
  const image::NativeKernel& native = image_.native->kernels.at(found - image_.kernels.begin());
  const auto entry =
      reinterpret_cast<image::CpuEntry>(dlsym(library_.get(), native.symbol.c_str()));

  auto arguments = memory_for(buffers.size() * sizeof(void*));
  std::ranges::copy(buffers, reinterpret_cast<const void**>(arguments.data()));
  auto local = memory_for(native.local_bytes);
  auto frame = memory_for(frame_bytes(native, grid.shape));
  std::string printed;
  const image::CpuServices services{.print = print_to_string};
  const PrintingLaunch launch = {{.global_offset = grid.offset,
                                  .group_count = grid.groups,
                                  .group_shape = grid.shape,
                                  .dimensions = grid.dimensions,
                                  .largest_buffer_bytes = std::uint64_t{1} << 30,
                                  .services = &services},
                                 &printed};
  entry(&launch, arguments[0].bytes.data(), local[0].bytes.data(), frame[0].bytes.data(), 0,
        grid.groups[0] * grid.groups[1] * grid.groups[2]);
  return printed;
}

}  // namespace weft::test
