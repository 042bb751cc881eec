#include "tools/weftcc/flags.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "image/gpu_options.hpp"
#include "tools/weftcc/cccl.hpp"
#include "tools/weftcc/mended_sources.hpp"
#include "tools/weftcc/process.hpp"

namespace weft::weftcc {
namespace {

/// What nvcc defines in every language. Programs test __NVCC__ to learn if CUDA's keywords exist,
/// and the guarded code is for any CUDA compiler.
Words common_flags(const Session& session) {
  Words flags = {"-D__NVCC__",
                 "-D__WEFT__",
                 fmt::format("-D__CUDACC_VER_MAJOR__={}", cuda_major),
                 fmt::format("-D__CUDACC_VER_MINOR__={}", cuda_minor),
                 "-D__CUDACC_VER_BUILD__=0",
                 fmt::format("-D__CUDA_API_VER_MAJOR__={}", cuda_major),
                 fmt::format("-D__CUDA_API_VER_MINOR__={}", cuda_minor),
                 fmt::format("-D__CUDA_ARCH_LIST__={}0", session.call.compute_capability()),
                 "-isystem" + session.toolkit.headers(),
                 "-isystem" + session.toolkit.extra_headers(),
                 "-DCCCL_DISABLE_NVFP8_SUPPORT",
                 "-D_CCCL_DISABLE_NVFP8_SUPPORT",  // As CCCL 2.8 spells it.
                 "-DCUB_DISABLE_CDP"};
  if (session.call.has_stream_per_thread) {
    flags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
  }
  return flags;
}

Words cuda_flags(const Session& session) {
  // clang-format off
  Words flags = {
      session.toolkit.clang, "-x", "cuda", "-nocudainc", "-nocudalib", "--cuda-path=/nonexistent",
      "--no-offload-new-driver", "--cuda-gpu-arch=sm_75", "--cuda-feature=+ptx87",
      "-Xclang", fmt::format("-target-sdk-version={}.{}", cuda_major, cuda_minor),
      "-U__CUDA_ARCH_LIST__", "-D__CUDACC__", "-includecuda_runtime.h",
      // Later rules give some templates other symbols than GCC does.
      "-fclang-abi-compat=17",
      // Programs that nvcc builds get away with both of these.
      "-fno-strict-aliasing", "-fno-strict-return",
      "-Qunused-arguments",
  };
  // clang-format on
  append(flags, common_flags(session));
  for (const std::string& macro : session.call.cuda_macros) flags.push_back("-D" + macro);
  if (session.call.has_fast_math) flags.emplace_back("-D__USE_FAST_MATH__");
  return flags;
}

/// NVRTC has no host, so no system headers either. Libraries tell it by what it does not define.
Words nvrtc_flags() {
  return {"-std=c++17",   "-nostdlibinc",  "-fgnuc-version=0",    "-D__CUDACC_RTC__",
          "-U__NVCC__",   "-U__clang__",   "-U__linux__",         "-U__unix__",
          "-U__x86_64__", "-U__aarch64__", "-Wno-macro-redefined"};
}

/// Code that nvcc and GCC accept in silence. Clang refuses some, and its warnings for the rest
/// would break a build that has -Werror.
Words tolerance() {
  // clang-format off
  constexpr const char* warnings[] = {
      "c++11-narrowing", "register", "deprecated-register", "reserved-user-defined-literal",
      "missing-template-arg-list-after-template-kw", "invalid-constexpr", "invalid-specialization",
      "elaborated-enum-base", "enum-enum-conversion", "non-pod-varargs", "vla-cxx-extension",
      "c99-designator", "c++14-extensions", "c++17-extensions", "c++20-extensions", "gnu",
      "format-security", "unknown-pragmas", "unknown-warning-option",
      "ignored-optimization-argument", "pass-failed", "cuda-compat", "nvcc-compat",
      "missing-braces", "mismatched-tags", "unused-const-variable", "unused-private-field",
      "unused-lambda-capture", "unneeded-internal-declaration", "inconsistent-missing-override",
      "undefined-var-template", "nontrivial-memcall", "implicit-const-int-float-conversion",
      "deprecated-literal-operator", "parentheses-equality", "logical-op-parentheses",
      "bitwise-op-parentheses", "shift-op-parentheses", "dangling-else", "switch"};
  // clang-format on
  Words flags;
  for (const char* name : warnings) flags.push_back(fmt::format("-Wno-{}", name));
  return flags;
}

/// Both passes must see the same declarations and layouts, but kernels take no other host flag.
bool is_for_both_passes(std::string_view flag) {
  // clang-format off
  return starts_with_any(flag, {
      "-D", "-U", "-I", "-i", "-std", "--std", "-m", "-nostdinc", "--sysroot", "--gcc-", "-pthread",
      "-fexceptions", "-fno-exceptions", "-frtti", "-fno-rtti", "-fshort-", "-fsigned-char",
      "-funsigned-char", "-fpack-struct", "-fms-extensions", "-fchar8_t", "-fno-char8_t",
      "-fconstexpr-", "-ftemplate-", "-fbracket-depth", "-fwrapv", "-fno-operator-names",
      "-ffile-prefix-map", "-fmacro-prefix-map", "-fdiagnostics-"});
  // clang-format on
}

Words part_for_device(const Words& host_flags) {
  Words flags;
  bool is_value = false;
  for (const std::string& flag : host_flags) {
    is_value = is_for_both_passes(flag) || (is_value && !flag.starts_with('-'));
    if (is_value && !starts_with_any(flag, {"-mcmodel", "-mfpmath"})) flags.push_back(flag);
  }
  return flags;
}

/// Clang's flags that give every function `attribute`.
Words with_attribute(std::string_view attribute) {
  return {"-Xclang", "-default-function-attr", "-Xclang", std::string(attribute)};
}

}  // namespace

Words host_flags_for_clang(const Session& session, Words flags, std::string_view language) {
  // The linker could not read Clang's kind of object, and -specs names a file that is GCC's.
  std::erase_if(flags, [](const std::string& flag) {
    return starts_with_any(flag, {"-flto", "-ffat-lto", "-fno-fat-lto", "-specs", "-fpermissive"});
  });
  const auto counts_lines = [](const std::string& flag) {
    return starts_with_any(flag, {"--coverage", "-coverage", "-fprofile-arcs", "-ftest-coverage"});
  };
  if (std::erase_if(flags, counts_lines) > 0) {
    fmt::print(stderr, "weftcc: warning: coverage is measured in C and C++ files, not {} files\n",
               language);
  }
  Words question = {session.toolkit.clang, "-###", "-c", "-x", "c++", "/dev/null"};
  const std::size_t known = question.size();
  std::ranges::copy_if(flags, std::back_inserter(question), [](const std::string& flag) {
    return starts_with_any(flag, {"-f", "-m"}) &&
           !starts_with_any(flag, {"-fPI", "-fopenmp", "-fvisibility"});
  });
  if (question.size() == known) return flags;

  const std::string answer = capture(question).errors;
  std::erase_if(flags, [&](const std::string& flag) {
    const auto says = [&](std::string_view words) {
      return answer.find(fmt::format("{} '{}'", words, flag)) != std::string::npos;
    };
    if (!says("unknown argument:") && !says("unknown argument")) return false;
    fmt::print(stderr, "weftcc: warning: Clang compiles {} files, and does not know '{}'\n",
               language, flag);
    return true;
  });
  return flags;
}

Words headers_of_host_compiler(const Session& session) {
  const Words question = {session.toolkit.host_compiler, "-E", "-v", "-x", "c", "/dev/null"};
  Words flags;
  for (const std::string& line : split_at('\n', capture(question).errors)) {
    std::error_code error;
    if (line.starts_with(" /") && std::filesystem::is_directory(line.substr(1), error) &&
        line.find("/clang/") == std::string::npos) {
      flags.push_back("-idirafter" + line.substr(1));
    }
  }
  return flags;
}

Words gpu_options(const Invocation& call) {
  namespace option = image::gpu_option;
  Words flags;
  const auto add = [&](bool is_wanted, std::string_view attribute) {
    if (is_wanted) append(flags, with_attribute(attribute));
  };
  add(call.contracts, option::fuse_anywhere);
  add(!call.divides_precisely.value_or(!call.has_fast_math), option::rough_division);
  add(!call.has_precise_roots.value_or(!call.has_fast_math), option::rough_roots);
  add(call.has_fast_math, option::rough_math);
  add(call.most_registers.has_value(),
      fmt::format("{}={}", option::most_registers, call.most_registers.value_or(0)));
  return flags;
}

Passes passes_for(Session& session, const std::string& source, const std::string& object) {
  const Invocation& call = session.call;
  Words both = cuda_flags(session);
  append(both, call.is_for_nvrtc ? nvrtc_flags() : headers_of_host_compiler(session));
  append(both, call.source_flags);
  // Weft's device headers need it, and nearly all older code is valid there.
  std::ranges::replace(both, "-std=c++03", "-std=c++11");
  append(both, mend_sources(session, source));
  if (call.is_relocatable) {
    // It makes the file's private names unique in the linked program.
    const std::string id = content_hash(std::filesystem::absolute(source).string() + object +
                                        join_words(call.source_flags));
    append(both, {"-fgpu-rdc", "-D__CUDACC_RDC__", "-cuid=" + id});
  } else {
    both.emplace_back("-fuse-cuid=none");
  }
  append(both, colour_options());

  const Words host_flags = host_flags_for_clang(session, call.host_flags, "CUDA");
  Passes passes = {.device = both, .host = both};
  // GCC mostly lets a signed overflow wrap, and programs have come to depend on that.
  append(passes.host, {"--cuda-host-only", "-fwrapv", "-fno-addrsig", "-ffp-contract=on"});
  if (call.is_shared) passes.host.emplace_back("-fPIC");
  if (uses_openmp(call)) passes.host.emplace_back("-includedetail/host_openmp.h");
  append(passes.host, host_line_options() + host_flags);

  append(passes.device, part_for_device(host_flags));
  if (uses_openmp(call)) passes.device.emplace_back("-D_OPENMP=201511");
  // clang-format off
  append(passes.device, {
      "--cuda-device-only", "-U__CUDA_ARCH__", fmt::format("-D__CUDA_ARCH__={}0", call.compute_capability()),
      // IR that is fit to optimise, but not yet optimised, with the lines that errors need.
      "-O2", "-Xclang", "-disable-llvm-passes", "-Xclang", "-debug-info-kind=line-tables-only",
      "-Xclang", "-dwarf-version=5", "-fdebug-compilation-dir=.", "-fno-discard-value-names",
      // Fusing only within an expression gives every vector width the same bits.
      call.contracts ? "-ffp-contract=on" : "-ffp-contract=off",
      // The standard library's math then calls Weft's functions, not LLVM's intrinsics.
      "-Xclang", "-fmath-errno",
      "-U_FORTIFY_SOURCE", "-U__NVPTX__", "-U__PTX__",
  });
  // clang-format on
  if (makes_modules(call.goal)) {
    // No host code is there to show which static variables the host uses.
    append(passes.device, with_attribute("weft-module"));
  } else {
    passes.device.emplace_back("-w");  // The host pass would repeat every warning.
  }
  append(passes.device, debug_options(call) + gpu_options(call));
  const Words cccl = cccl_flags_for_clang(session);
  for (Words* pass : {&passes.device, &passes.host}) {
    append(*pass, cccl);
    append(*pass, tolerance());
    pass->push_back(source);
  }
  return passes;
}

Words host_command_for(const Session& session, const Input& source) {
  const bool is_c = source.kind == InputKind::c;
  Words command = {session.toolkit.host_compiler, "-x", is_c ? "c" : "c++"};
  append(command, common_flags(session));
  std::ranges::copy_if(
      session.call.source_flags, std::back_inserter(command), [&](const std::string& flag) {
        return !is_c || !starts_with_any(flag, {"-std=", "-ftemplate", "-Wreorder"});
      });
  if (session.call.is_shared) command.emplace_back("-fPIC");
  append(command, session.call.host_flags);
  append(command, cccl_flags(session));
  command.push_back(source.text);
  return command;
}

// `weft check` gives the lines of the host's faults too. valgrind 3.19 cannot read DWARF 5.
Words host_line_options() { return {"-gline-tables-only", "-fdebug-default-version=4"}; }

Words colour_options() {
  return isatty(STDERR_FILENO) != 0 ? Words{"-fcolor-diagnostics"} : Words{};
}

Words debug_options(const Invocation& call) {
  Words flags;
  if (call.describes_variables) append(flags, {"-Xclang", "-debug-info-kind=standalone"});
  // The ends of lifetimes would be extra stops for a step.
  if (call.is_for_debugger) append(flags, {"-Xclang", "-disable-lifetime-markers"});
  return flags;
}

bool uses_openmp(const Invocation& call) {
  return std::ranges::count(call.host_flags, "-fopenmp") != 0;
}

}  // namespace weft::weftcc
