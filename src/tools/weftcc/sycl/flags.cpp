#include "tools/weftcc/sycl/flags.hpp"

#include "base/error.hpp"
#include "tools/weftcc/flags.hpp"

namespace weft::weftcc::sycl {
namespace {

// clang-format off
bool steers_preprocessor(std::string_view flag) {
  return starts_with_any(flag, {
      "-D", "-U", "-I", "-i", "--include", "-Wp,", "-Xpreprocessor", "-cxx-isystem", "-nostdinc",
      "-nostdlibinc", "-nobuiltininc", "-stdlib", "--sysroot", "--gcc-", "-resource-dir", "-pthread",
      "-finput-charset", "-trigraphs", "-fgnuc-version", "-O", "-m"}) &&
      !starts_with_any(flag, {"-mllvm", "-mcmodel", "-mfpmath"});
}

/// Whether it changes what a source means, or how its errors look. Kernels take no other flag.
bool steers_language(std::string_view flag) {
  // Some warnings are errors unless they are turned off.
  if (flag.starts_with("-Wno-")) return true;
  if (!flag.starts_with("-f")) return false;
  flag.remove_prefix(flag.starts_with("-fno-") ? 5 : 2);
  return starts_with_any(flag, {
      "exceptions", "cxx-exceptions", "rtti", "short-", "signed-char", "unsigned-char", "pack-struct",
      "ms-extensions", "declspec", "gnu-keywords", "char8_t", "coroutines", "operator-names",
      "permissive", "access-control", "elide-constructors", "sized-deallocation", "aligned-",
      "delayed-template-parsing", "lax-vector-conversions", "experimental-library",
      "clang-abi-compat", "constexpr-", "template-", "bracket-depth", "wrapv", "strict-aliasing",
      "strict-overflow", "strict-return", "file-prefix-map", "macro-prefix-map",
      "fast-math", "unsafe-math", "finite-math", "associative-math", "reciprocal-math", "signed-zeros",
      "honor-", "approx-func", "fp-contract", "fp-model", "cx-", "complex-arithmetic",
      "diagnostics-", "color-diagnostics", "caret-diagnostics", "error-limit"});
}
// clang-format on

/// The header that `flag` includes first, if it does.
std::optional<std::string> forced_header(const Flag& flag) {
  const std::string& option = flag.size() == 4 ? flag[1] : flag[0];
  if (!starts_with_any(option, {"-include", "--include"}) || option == "-include-pch") return {};
  if (flag.size() > 1) return flag.back();
  if (option.starts_with("-include")) return option.substr(std::string_view("-include").size());
  return {};
}

bool names_precompiled_header(const Flag& flag) {
  return std::ranges::count(flag, "-include-pch") != 0;
}

/// A precompiled header suits only the compiler and the pass that made it. So this reads the text,
/// where Clang's driver cannot swap the one for the other.
Words without_precompiling(const Flag& flag) {
  if (names_precompiled_header(flag)) return {};
  const std::optional<std::string> header = forced_header(flag);
  return header ? Words{"-Xclang", "-include", "-Xclang", *header} : flag;
}

/// A GPU has no rounding modes or exception flags to be strict about.
std::string for_device(const std::string& flag) {
  return flag == "-ffp-model=strict" ? "-ffp-model=precise" : flag;
}

/// As the host pass defines _OPENMP.
int openmp_date(const Command& command) {
  constexpr std::pair<int, int> dates[] = {{31, 201107}, {40, 201307}, {45, 201511},
                                           {50, 201811}, {52, 202111}, {60, 202411}};
  for (const auto& [version, date] : dates) {
    if (command.has(fmt::format("-fopenmp-version={}", version))) return date;
  }
  return 202011;
}

Words standard_for(const Command& command, InputKind kind) {
  if (kind != InputKind::cxx) {
    return command.c_standard.empty() ? Words{} : Words{"-std=" + command.c_standard};
  }
  return {"-std=" + (command.cxx_standard.empty() ? "gnu++17" : command.cxx_standard)};
}

/// What both passes end with. Weft's folders come after the user's.
Words common_flags(const Session& session, const Command& command, const Input& source) {
  const Toolkit& toolkit = session.toolkit;
  Words flags = {"-Qunused-arguments", "-D__WEFT__", "-isystem" + toolkit.sycl_headers(),
                 "-isystem" + toolkit.extra_headers(), "-isystem" + toolkit.headers()};
  if (command.is_sycl && source.kind == InputKind::cxx) {
    append(flags, {"-fsycl", "-D__WEFT_SYCL__", "-D__SYCL_SINGLE_SOURCE__=1"});
  }
  // Debian's Clang comes without omp.h.
  if (command.has("-fopenmp")) append(flags, headers_of_host_compiler(session));
  return flags + standard_for(command, source.kind) + Words{"-x", source.language, source.text};
}

}  // namespace

Words host_command(const Session& session, const Command& command, const Input& source) {
  Words flags = command.is_sycl && source.kind == InputKind::cxx ? host_line_options() : Words{};
  for (const Flag& flag : command.flags) {
    append(flags, command.stands_in ? without_precompiling(flag) : flag);
  }
  append(flags, command.host_flags);
  if (command.is_sycl && source.kind == InputKind::cxx) {
    // Kernels' attributes mean nothing to this pass. And Clang would warn that a device pass, which
    // it does not run, has no sanitizers.
    append(flags, {"-fsycl-host-only", "-Wno-unknown-attributes", "-Wno-option-ignored"});
    // As in GCC, since `range{n}` with an int is everywhere.
    flags.emplace_back("-Wno-error=c++11-narrowing");
  }
  if (command.has("-shared")) flags.emplace_back("-fPIC");
  if (command.call.is_verbose) flags.emplace_back("-v");
  return Words{session.toolkit.clang} + flags + common_flags(session, command, source);
}

Words device_command(const Session& session, const Command& command, const Input& source) {
  if (std::ranges::any_of(command.flags, names_precompiled_header) &&
      std::ranges::none_of(command.flags,
                           [](auto& flag) { return forced_header(flag).has_value(); })) {
    fail(Cause::unsupported,
         "the device pass cannot read a precompiled header. Beside -include-pch, name the header "
         "itself with -include");
  }
  // Clang would optimise this pass by default, and tell headers so.
  Words words = {session.toolkit.clang, "-E", "-fsycl-device-only", "-O0", "-w"};
  append(words, {"-Xclang", "-triple", "-Xclang", "nvptx64-nvidia-cuda"});
  append(words, colour_options());
  for (const Flag& flag : command.flags) {
    if (steers_language(flag.front())) {
      words.push_back(for_device(flag.front()));
    } else if (steers_preprocessor(flag.front()) || forced_header(flag)) {
      append(words, without_precompiling(flag));
    }
  }
  append(words, command.device_flags);
  // Both passes must see the same declarations.
  if (command.has("-fopenmp")) words.push_back(fmt::format("-D_OPENMP={}", openmp_date(command)));
  // The same kernels run on the CPU, so they must not take a path that is for NVIDIA's GPUs.
  append(words, {"-U__NVPTX__", "-U__PTX__", "-Wp,-U_FORTIFY_SOURCE"});
  return words + common_flags(session, command, source);
}

Words kernel_flags(const Command& command) {
  Words flags = standard_for(command, InputKind::cxx);
  append(flags, colour_options());
  const auto add = [&](const std::string& flag) {
    if (flag == "-Ofast") flags.emplace_back("-ffast-math");
    if (steers_language(flag)) flags.push_back(for_device(flag));
  };
  for (const Flag& flag : command.flags) add(flag.front());
  std::ranges::for_each(command.device_flags, add);
  if (!command.call.contracts) flags.emplace_back("-ffp-contract=off");
  return flags + debug_options(command.call) + gpu_options(command.call);
}

}  // namespace weft::weftcc::sycl
