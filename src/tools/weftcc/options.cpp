#include "tools/weftcc/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/error.hpp"

namespace weft::weftcc {
namespace {

using Value = const std::string&;

template <Goal goal>
void stop_at(Invocation& call, Value = {}) {
  call.goal = std::max(call.goal, goal);
}

template <auto field>
void store(Invocation& call, Value value) {
  call.*field = value;
}

template <auto field, bool to = true>
void set(Invocation& call, Value) {
  call.*field = to;
}

template <auto field>
void set_to_value(Invocation& call, Value value) {
  call.*field = value == "true";
}

/// A string as a template argument.
template <std::size_t size>
struct Text {
  constexpr Text(const char (&text)[size]) { std::ranges::copy(text, characters); }
  char characters[size];
};

template <auto list, Text prefix = "">
void add(Invocation& call, Value value) {
  (call.*list).push_back(prefix.characters + value);
}

template <Text prefix>
constexpr auto for_sources = add<&Invocation::source_flags, prefix>;
template <Text prefix>
constexpr auto for_host = add<&Invocation::host_flags, prefix>;
template <Text macro>
constexpr auto define = add<&Invocation::cuda_macros, macro>;

template <bool has_system_headers, Goal goal>
void want_rule(Invocation& call, Value) {
  call.rule.is_wanted = true;
  call.rule.has_system_headers = has_system_headers;
  stop_at<goal>(call);
}

void refuse_gpu_output(Invocation&, Value) {
  fail(Cause::unsupported, "Weft does not write NVIDIA's IR. Use -ptx, -cubin or -fatbin");
}

/// Build systems always pass a -gencode, even for programs that will never see a GPU.
void name_architecture(Invocation& call, Value name) {
  add_architecture(call, name);
  call.stores_ptx |= name.starts_with("sm_");
}

void limit_registers(Invocation& call, Value count) {
  if (count == "archmax") return call.most_registers.reset();
  if (count == "archmin") return limit_registers(call, "24");
  const char* const last = count.data() + count.size();
  const auto [end, error] = std::from_chars(count.data(), last, call.most_registers.emplace());
  if (error != std::errc() || end != last) {
    fail(Cause::invalid_value, "-maxrregcount takes a number of registers, and not '{}'", count);
  }
}

/// Of `arch=compute_75,code=[sm_75,compute_75]`, only the first part affects the source.
void add_code(Invocation& call, Value specification) {
  constexpr std::string_view key = "arch=";
  std::string plain = specification;
  std::erase_if(plain, [](char character) { return character == '"' || character == '\\'; });
  for (const std::string& part : split_list(plain)) {
    if (part.starts_with(key)) return add_architecture(call, part.substr(key.size()));
  }
  fail(Cause::invalid_value, "'{}' names no architecture, as arch=compute_75,code=sm_75 does",
       specification);
}

void add_host_flags(Invocation& call, Value flags) {
  for (std::string& flag : split_flags(flags)) {
    if (flag.starts_with("-Wl,")) {
      call.inputs.push_back({InputKind::linker_flag, std::move(flag)});
    } else {
      call.host_flags.push_back(std::move(flag));
    }
  }
}

void add_linker_flags(Invocation& call, Value flags) {
  for (std::string& flag : split_flags(flags)) {
    call.inputs.push_back({InputKind::linker_flag, "-Xlinker"});
    call.inputs.push_back({InputKind::linker_flag, std::move(flag)});
  }
}

void make_warnings_errors(Invocation& call, Value kind) {
  if (kind == "all-warnings") {
    call.source_flags.emplace_back("-Werror");
  } else if (kind != "cross-execution-space-call" && kind != "default-stream-launch" &&
             kind != "missing-launch-bounds" && kind != "ext-lambda-captures-this") {
    call.source_flags.push_back("-Werror=" + kind);
  }
}

void set_language(Invocation& call, Value name) {
  call.language = name == "cu" ? InputKind::cuda : name == "c" ? InputKind::c : InputKind::cxx;
}

void compile_relocatable(Invocation& call, Value) {
  call.is_relocatable = true;
  stop_at<Goal::object>(call);
}

void debug(Invocation& call, Value) {
  call.host_flags.emplace_back("-g");
  call.describes_variables = true;
}

void debug_device(Invocation& call, Value) {
  call.describes_variables = call.is_for_debugger = true;
  call.cuda_macros.emplace_back("__CUDACC_DEBUG__");
}

void emit(Invocation& call, Value kind) {
  call.listing = kind == "ir" ? image::Listing::ir : image::Listing::assembly;
  call.lists_ptx = kind == "ptx";
  stop_at<Goal::listing>(call);
}

void write_ptx(Invocation& call, Value) {
  call.listing = image::Listing::ptx_module;
  call.lists_ptx = true;
  stop_at<Goal::ptx>(call);
}

void keep(Invocation& call, Value) { call.keep_folder = call.keep_folder.value_or("."); }

constexpr std::string_view true_or_false = "true|false";

// clang-format off
constexpr Option table[] = {
    {"output-file", "o", "FILE", store<&Invocation::output>, "Where to write"},
    {"output-directory", "odir", "DIR", store<&Invocation::output_folder>, "The folder for outputs"},
    {"compile", "c", "", stop_at<Goal::object>, "Compile each source to an object"},
    {"device-c", "dc", "", compile_relocatable, "The same as -rdc=true -c"},
    {"device-w", "dw", "", stop_at<Goal::object>, "The same as -c"},
    {"device-link", "dlink", "", stop_at<Goal::device_link>, "Link relocatable device code into one object"},
    {"link", "link", "", stop_at<Goal::program>, "Compile and link, which is the default"},
    {"lib", "lib", "", stop_at<Goal::archive>, "Make a static library"},
    {"shared", "shared", "", set<&Invocation::is_shared>, "Make a shared library"},
    {"run", "run", "", stop_at<Goal::run>, "Link the program and run it"},
    {"run-args", "run-args", "ARGUMENT...", add<&Invocation::run_arguments>, "Arguments for -run"},
    {"preprocess", "E", "", stop_at<Goal::preprocessed>, "Only preprocess"},
    {"cuda", "cuda", "", stop_at<Goal::host_source>, "Preprocess as the host sees the code, into FILE.cpp.ii. It is only for reading"},
    {"ptx", "ptx", "", write_ptx, "Only write the kernels' PTX, into FILE.ptx"},
    {"cubin", "cubin", "", stop_at<Goal::cubin>, "Only write a kernel image for the driver API, into FILE.cubin"},
    {"fatbin", "fatbin", "", stop_at<Goal::fatbin>, "The same, into FILE.fatbin"},
    {"generate-dependencies", "M", "", want_rule<true, Goal::dependencies>, "Only write a rule for make"},
    {"generate-nonsystem-dependencies", "MM", "", want_rule<false, Goal::dependencies>, "-M without system headers"},
    {"generate-dependencies-with-compile", "MD", "", want_rule<true, Goal::program>, "Write that rule while compiling"},
    {"generate-nonsystem-dependencies-with-compile", "MMD", "", want_rule<false, Goal::program>, "-MD without system headers"},
    {"dependency-output", "MF", "FILE", [](Invocation& call, Value file) { call.rule.file = file; }, "Where to write the rule"},
    {"dependency-target-name", "MT", "TARGET", [](Invocation& call, Value name) { call.rule.target = name; }, "The rule's target"},
    {"generate-dependency-targets", "MP", "", [](Invocation& call, Value) { call.rule.has_phony_targets = true; }, "Add an empty rule for each header"},

    {"x", "x", "c|c++|cu", set_language, "The language of all sources"},
    {"std", "std", "c++03|c++11|c++14|c++17|c++20|c++23", for_sources<"-std=">, "The C++ standard"},
    {"define-macro", "D", "NAME[=VALUE]...", for_sources<"-D">, "Define a macro"},
    {"undefine-macro", "U", "NAME...", for_sources<"-U">, "Undefine a macro"},
    {"include-path", "I", "DIR...", for_sources<"-I">, "Look for headers in a folder"},
    {"system-include", "isystem", "DIR...", for_sources<"-isystem">, "Look for system headers in a folder"},
    {"pre-include", "include", "FILE...", for_sources<"-include">, "Include a header first"},
    {"ftemplate-depth", "ftemplate-depth", "N", for_sources<"-ftemplate-depth=">, "How deeply templates may nest"},
    {"ftemplate-backtrace-limit", "ftemplate-backtrace-limit", "N", for_sources<"-ftemplate-backtrace-limit=">, "How much of that to show in an error"},
    {"no-exceptions", "noeh", "", for_sources<"-fno-exceptions">, "Turn exceptions off"},
    {"disable-warnings", "w", "", for_sources<"-w">, "Show no warnings"},
    {"Werror", "Werror", "KIND...", make_warnings_errors, "Make all-warnings, or one kind, errors"},
    {"Wreorder", "Wreorder", "", for_sources<"-Wreorder">, "Warn of initialisers that are out of order"},
    {"Wno-deprecated-declarations", "Wno-deprecated-declarations", "", for_sources<"-Wno-deprecated-declarations">, "Do not warn of what is deprecated"},

    {"optimize", "O", "0|1|2|3|4|s|g|fast", for_host<"-O">, "Optimise host code. Kernels are anyway, except for a debugger"},
    {"debug", "g", "", debug, "Debug information. Without -O or -lineinfo, kernels are built for a debugger"},
    {"profile", "pg", "", for_host<"-pg">, "Profile host code with gprof"},
    {"compiler-bindir", "ccbin", "PATH", store<&Invocation::host_compiler>, "The compiler for C and C++ files and for linking, or its folder"},
    {"archiver-binary", "arbin", "PATH", store<&Invocation::archiver>, "The archiver for -lib"},
    {"compiler-options", "Xcompiler", "FLAGS", add_host_flags, "Flags for host code"},
    {"linker-options", "Xlinker", "FLAGS", add_linker_flags, "Flags for the linker"},
    {"library", "l", "NAME...", [](Invocation& call, Value name) { call.inputs.push_back({InputKind::library, name}); }, "Link a library"},
    {"library-path", "L", "DIR...", add<&Invocation::library_folders>, "Look for libraries in a folder"},
    {"cudart", "cudart", "none|shared|static", [](Invocation& call, Value how) { call.links_runtime = how != "none"; }, "Whether to link the runtime, which is always shared"},
    {"no-device-link", "nodlink", "", set<&Invocation::links_device_code, false>, "Leave relocatable device code unlinked"},

    {"gpu-architecture", "arch", "ARCH", name_architecture, "sm_N, compute_N, native or all. The lowest counts, and at least 75. With sm_N, PTX is stored too"},
    {"generate-code", "gencode", "arch=ARCH,code=CODE", add_code, "As -arch=ARCH, but no PTX is stored"},
    {"relocatable-device-code", "rdc", true_or_false, set_to_value<&Invocation::is_relocatable>, "Let device code use other files' symbols"},
    {"device-debug", "G", "", debug_device, "Build kernels for a debugger, and define __CUDACC_DEBUG__"},
    {"generate-line-info", "lineinfo", "", set<&Invocation::keeps_lines>, "Keep kernels' source lines for debuggers and profilers"},
    {"use_fast_math", "use_fast_math", "", set<&Invocation::has_fast_math>, "Allow approximate math, and imply -ftz=true -prec-div=false -prec-sqrt=false"},
    {"prec-div", "prec-div", true_or_false, set_to_value<&Invocation::divides_precisely>, "On a GPU, round divisions of floats correctly"},
    {"prec-sqrt", "prec-sqrt", true_or_false, set_to_value<&Invocation::has_precise_roots>, "Likewise, for square roots"},
    {"maxrregcount", "maxrregcount", "N", limit_registers, "On a GPU, the most registers for a thread of a kernel without launch bounds"},
    {"ptxas-options", "Xptxas", "FLAGS", add_assembler_flags, "Only -maxrregcount has an effect"},
    {"ftz", "ftz", true_or_false, set_to_value<&Invocation::flushes_denormals>, "Flush denormals to zero"},
    {"fmad", "fmad", true_or_false, set_to_value<&Invocation::contracts>, "Fuse products with sums"},
    {"default-stream", "default-stream", "legacy|null|per-thread", [](Invocation& call, Value kind) { call.has_stream_per_thread = kind == "per-thread"; }, "What stream 0 means"},
    {"extended-lambda", "extended-lambda", "", define<"__CUDACC_EXTENDED_LAMBDA__">, "Define the macro for __device__ lambdas, which always work"},
    {"expt-extended-lambda", "expt-extended-lambda", "", define<"__CUDACC_EXTENDED_LAMBDA__">, "The same"},
    {"expt-relaxed-constexpr", "expt-relaxed-constexpr", "", define<"__CUDACC_RELAXED_CONSTEXPR__">, "Likewise, for constexpr functions in device code"},
    {"report", "", "", set<&Invocation::reports>, "Say how each kernel was vectorised"},
    {"emit", "", "asm|ir|ptx", emit, "Only write the kernels' assembly, LLVM IR or PTX"},

    {"options-file", "optf", "FILE...", nullptr, "Read more options from a file"},
    {"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler", "", nullptr, "Take unknown flags as if they followed -Xcompiler"},
    {"forward-unknown-to-host-linker", "forward-unknown-to-host-linker", "", nullptr, "The same"},
    {"forward-unknown-opts", "forward-unknown-opts", "", nullptr, "The same"},
    {"verbose", "v", "", set<&Invocation::is_verbose>, "Show each command"},
    {"dryrun", "dryrun", "", set<&Invocation::is_dry_run>, "Show each command and run none"},
    {"keep", "keep", "", keep, "Keep intermediate files"},
    {"save-temps", "save-temps", "", keep, "The same"},
    {"keep-dir", "keep-dir", "DIR", store<&Invocation::keep_folder>, "Keep them in this folder"},
    {"list-gpu-arch", "arch-ls", "", stop_at<Goal::architectures>, "List the compute_N that can be presented"},
    {"list-gpu-code", "code-ls", "", stop_at<Goal::codes>, "List them as sm_N"},
    {"version", "V", "", stop_at<Goal::version>, "Show the version"},
    {"help", "h", "", stop_at<Goal::help>, "Show the help"},

    {"optix-ir", "optix-ir", "", refuse_gpu_output}, {"ltoir", "ltoir", "", refuse_gpu_output},

    {"gpu-code", "code", "CODE..."}, {"machine", "m", "64"}, {"m64", "m64"},
    {"nvlink-options", "Xnvlink", "FLAGS"},
    {"fatbin-options", "Xfatbin", "FLAGS"}, {"cudafe-options", "Xcudafe", "FLAGS"},
    {"cicc-options", "Xcicc", "FLAGS"}, {"archive-options", "Xarchive", "FLAGS"},
    {"resource-usage", "res-usage"},
    {"cudadevrt", "cudadevrt", "none|static"}, {"restrict", "restrict"},
    {"dopt", "dopt", "KIND"}, {"dlink-time-opt", "dlto"}, {"lto", "lto"}, {"gen-opt-lto", "gen-opt-lto"},
    {"Ofast-compile", "Ofc", "LEVEL"}, {"optimization-info", "opt-info", "KIND..."},
    {"extra-device-vectorization", "extra-device-vectorization"},
    {"extensible-whole-program", "ewp"}, {"keep-device-functions", "keep-device-functions"},
    {"source-in-ptx", "src-in-ptx"}, {"no-compress", "no-compress"}, {"compress-mode", "compress-mode", "MODE"},
    {"jump-table-density", "jtd", "N"}, {"frandom-seed", "frandom-seed", "SEED"},
    {"device-stack-protector", "device-stack-protector", true_or_false},
    {"static-global-template-stub", "static-global-template-stub", true_or_false},
    {"device-entity-has-hidden-visibility", "device-entity-has-hidden-visibility", true_or_false},
    {"no-host-device-initializer-list", "nohdinitlist"}, {"no-host-device-move-forward", "nohdmoveforward"},
    {"threads", "t", "N"}, {"split-compile", "split-compile", "N"},
    {"split-compile-extended", "split-compile-extended", "N"}, {"jobserver", "jobserver"},
    {"objdir-as-tempdir", "objtemp"}, {"dont-use-profile", "noprof"}, {"use-local-env", "use-local-env"},
    {"libdevice-directory", "ldir", "DIR"}, {"target-directory", "target-dir", "DIR"},
    {"allow-unsupported-compiler", "allow-unsupported-compiler"},
    {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets"},
    {"Wdefault-stream-launch", "Wdefault-stream-launch"}, {"Wmissing-launch-bounds", "Wmissing-launch-bounds"},
    {"Wext-lambda-captures-this", "Wext-lambda-captures-this"},
    {"display-error-number", "err-no"}, {"no-display-error-number", "no-err-no"},
    {"diag-error", "diag-error", "N..."}, {"diag-suppress", "diag-suppress", "N..."},
    {"diag-warn", "diag-warn", "N..."}, {"brief-diagnostics", "brief-diag", true_or_false},
};
// clang-format on

}  // namespace

void add_architecture(Invocation& call, const std::string& name) {
  std::uint32_t number = 0;  // Stays so for a name that leaves the choice to us.
  if (name != "native" && name != "all" && name != "all-major") {
    const std::size_t digits = name.find('_') + 1;
    const std::string kind = name.substr(0, digits);
    const std::string_view suffix =
        std::from_chars(name.data() + digits, name.data() + name.size(), number).ptr;
    if ((kind != "sm_" && kind != "compute_" && kind != "lto_") ||
        (!suffix.empty() && suffix != "a" && suffix != "f") ||
        std::ranges::count(architectures, number) == 0) {
      fail(Cause::invalid_value,
           "'{}' is not an architecture. Write sm_N or compute_N, where N is one of {}", name,
           fmt::join(architectures, " "));
    }
  }
  if (number <= call.lowest_architecture.value_or(number)) {
    call.lowest_architecture = number;
    call.has_specific_architecture = name.ends_with('a');
  }
}

/// The driver is the assembler, and takes no flags. This one can go into the PTX.
void add_assembler_flags(Invocation& call, const std::string& flags) {
  const Words words = split_flags(flags);
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (!word->starts_with("-maxrregcount") && !word->starts_with("--maxrregcount")) continue;
    const std::size_t sign = word->find('=');
    if (sign != std::string::npos) {
      limit_registers(call, word->substr(sign + 1));
    } else {
      limit_registers(call, std::next(word) != words.end() ? *++word : "");
    }
  }
}

std::span<const Option> options() { return table; }

tools::Usage usage() {
  tools::Usage usage{
      .command = "weftcc",
      .arguments = "[OPTION...] FILE...",
      .summary = "Build CUDA programs for a CPU or an NVIDIA GPU, with nvcc's options",
      .notes = {"These are accepted and have no effect:",
                "For SYCL programs, see weftcc -fsycl --help."},
      .examples = {"weftcc -O2 app.cu -o app", "weftcc -c app.cu --report"}};
  for (const Option& option : table) {
    if (!option.help.empty()) {
      tools::OptionUsage row{.value = option.value.empty() ? "" : fmt::format(" {}", option.value),
                             .help = std::string(option.help)};
      if (!option.short_name.empty()) row.names.push_back(fmt::format("-{}", option.short_name));
      row.names.push_back(fmt::format("--{}", option.name));
      usage.options.push_back(std::move(row));
    } else if (option.apply == nullptr) {
      usage.notes.front() += fmt::format(" --{}", option.name);
    }
  }
  return usage;
}

std::vector<tools::OptionUsage> environment() {
  return {{{"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}, "", "Options to put first and last."},
          {{"NVCC_CCBIN"}, "", "The default of -ccbin."},
          {{"CUDA_HOME", "CUDA_PATH"}, "", "A toolkit that has Thrust, CUB and libcu++."}};
}

}  // namespace weft::weftcc
