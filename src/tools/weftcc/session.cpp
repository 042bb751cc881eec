#include "tools/weftcc/session.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "base/error.hpp"
#include "runtime/compiler_client.hpp"
#include "tools/weftcc/process.hpp"

namespace weft::weftcc {

namespace fs = std::filesystem;

Session::Session(Invocation invocation)
    : call(std::move(invocation)), toolkit(find_toolkit(call)) {}

Session::~Session() {
  std::error_code ignored;
  if (!call.keep_folder && !folder_.empty()) fs::remove_all(folder_, ignored);
}

std::string Session::temporary(std::string_view name) {
  if (folder_.empty() && call.keep_folder) {
    folder_ = *call.keep_folder;
    fs::create_directories(folder_);
  } else if (folder_.empty()) {
    std::string pattern = fs::temp_directory_path() / "weftcc-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) fail_with_errno("create", pattern);
    folder_ = pattern;
  }
  // Sources in different folders may have the same name, and parallel builds share a kept folder.
  return folder_ / fmt::format("{}-{}-{}", getpid(), ++temporaries_, name);
}

void Session::check_input(const Input& input, const std::string& output) const {
  if (!call.is_dry_run && access(input.text.c_str(), R_OK) != 0) {
    fail_with_errno("read", input.text);
  }
  for (const std::string& written : {output, call.rule.file}) {
    if (std::error_code missing;
        fs::is_regular_file(written, missing) && fs::equivalent(input.text, written, missing)) {
      fail(Cause::invalid_value, "the output would overwrite the input '{}'", input.text);
    }
  }
}

void Session::write(const std::string& path, std::string_view bytes) const {
  if (!call.is_dry_run) write_file(path, bytes);
}

bool Session::announce(const Words& command) const {
  if (call.is_verbose || call.is_dry_run) fmt::print(stderr, "#$ {}\n", join_words(command));
  return !call.is_dry_run;
}

void Session::run(const Words& command) const {
  if (announce(command) && Process(command).wait() != 0) throw Stopped();
}

std::string Session::output_of(const Words& command) const {
  const Descriptor output = memory_file("output");
  if (announce(command) && Process(command, {.output = &output}).wait() != 0) {
    throw Stopped();
  }
  return contents_of(output);
}

image::Request Session::with_choices(image::Request request) const {
  const bool has_source = request.cuda || request.sycl;
  if (call.keeps_lines && has_source) {
    request.options += call.is_for_debugger ? " -g" : " -gline-tables-only";
  }
  if (call.flushes_denormals.value_or(call.has_fast_math) && has_source) {
    request.options += " -cl-denorms-are-zero";
  }
  request.target = image::host_cpu_target();
  request.listing = call.listing;
  request.report = call.reports;
  if (call.lists_ptx) request.gpu = call.gpu_target();
  return request;
}

image::Reply Session::try_kernels(image::Request request) const {
  // CMake finds the default architecture in this line.
  if (!announce({"weft-compiler", "-arch", fmt::format("compute_{}", call.compute_capability())})) {
    return {.verdict = image::Verdict::built};
  }
  // Build systems keep their own objects, and would soon flood the cache of running programs.
  Config settings = config();
  settings.cache_size = {};
  const runtime::CompilerClient compiler(settings);
  const bool adds_ptx = call.stores_ptx && !request.gpu;
  image::Reply reply = compiler.compile(with_choices(std::move(request)));
  if (reply.verdict == image::Verdict::built && adds_ptx && call.goal < Goal::listing &&
      reply.image.stage == image::Stage::executable) {
    image::Reply for_gpu = compiler.compile({.inputs = {reply.image}, .gpu = call.gpu_target()});
    if (for_gpu.verdict != image::Verdict::built) {
      reply.log += "weftcc: warning: these kernels will run only on a CPU:\n" + for_gpu.log;
    }
    reply.image.gpu = std::move(for_gpu.image.gpu);
  }
  return reply;
}

void Session::show(const image::Reply& reply) const {
  fmt::print(stderr, "{}", reply.log);
  if (reply.verdict != image::Verdict::built) throw Stopped();
  fmt::print(call.goal == Goal::listing ? stderr : stdout, "{}", reply.report);
}

image::Reply Session::compile_kernels(image::Request request) const {
  image::Reply reply = try_kernels(std::move(request));
  show(reply);
  return reply;
}

void discard_object(const std::string& path) {
  std::error_code ignored;
  if (fs::is_regular_file(path, ignored)) fs::remove(path, ignored);
}

}  // namespace weft::weftcc
