#include "tools/weftcc/sycl/options.hpp"

#include "base/error.hpp"
#include "tools/weftcc/sycl/targets.hpp"

namespace weft::weftcc::sycl {
namespace {

using enum Form;

void pass_on(Command& command, const Use& use) { command.flags.push_back(use.words); }

/// As one word, so that the folder can be told from it alone.
void pass_on_folder(Command& command, const Use& use) {
  command.flags.push_back({use.words.size() == 1 ? use.words[0] : use.words[0] + use.value});
}

template <Goal goal>
void stop_at(Command& command, const Use& = {}) {
  command.call.goal = std::max(command.call.goal, goal);
}

template <Goal goal>
void pass_on_and_stop_at(Command& command, const Use& use) {
  pass_on(command, use);
  stop_at<goal>(command);
}

template <auto field, bool to = true>
void set(Command& command, const Use& = {}) {
  if constexpr (requires { command.*field; }) {
    command.*field = to;
  } else {
    command.call.*field = to;
  }
}

template <Words Command::* list>
void add_value(Command& command, const Use& use) {
  (command.*list).push_back(use.value);
}

void stop_before_link(Command& command, const Use& use) {
  const std::string& flag = use.words.front();
  if (command.stop.empty() || command.stop == "-c" || flag == "-fsyntax-only") command.stop = flag;
  stop_at<Goal::object>(command);
}

template <bool has_system_headers, Goal goal = Goal::program>
void want_rule(Command& command, const Use& = {}) {
  command.call.rule.is_wanted = true;
  command.call.rule.has_system_headers = has_system_headers;
  stop_at<goal>(command);
}

template <bool has_system_headers>
void want_rule_in_file(Command& command, const Use& use) {
  want_rule<has_system_headers>(command);
  command.call.rule.file = use.value;
}

void shape_rule(Command& command, const Use& use) {
  append(command.rule_flags, use.words);
  if (!use.value.empty()) command.call.rule.target = use.value;
}

void set_standard(Command& command, const Use& use) {
  const bool is_cxx = use.value.find("++") != std::string::npos;
  (is_cxx ? command.cxx_standard : command.c_standard) = use.value;
}

void check_sycl_standard(Command&, const Use& use) {
  if (use.value == "2020") return;
  fail(Cause::unsupported, "'{}' is not supported. Weft has SYCL 2020, so leave it out",
       use.words.front());
}

void add_library(Command& command, const Use& use) {
  // Every link has Weft's own.
  if (use.value == "sycl" || use.value == "sycl-preview" || use.value == "weft-sycl") return;
  command.call.inputs.push_back({InputKind::library, use.value});
}

void add_linker_flag(Command& command, const Use& use) {
  for (const std::string& word : use.words) {
    command.call.inputs.push_back({InputKind::linker_flag, word});
  }
}

void emit(Command& command, const Use& use) {
  if (use.value != "asm" && use.value != "ir" && use.value != "ptx") {
    fail(Cause::invalid_value, "'{}' is not a value of --emit, which takes asm|ir|ptx", use.value);
  }
  command.call.listing = use.value == "ir" ? image::Listing::ir : image::Listing::assembly;
  command.call.lists_ptx = use.value == "ptx";
  stop_at<Goal::listing>(command);
}

/// Intel's compiler has more names for Clang's models.
void set_floating_model(Command& command, const Use& use) {
  std::string model = use.value;
  if (model == "fast=1") model = "fast";
  if (model == "fast=2") model = "aggressive";
  if (model == "source") model = "precise";
  command.flags.push_back({"-ffp-model=" + (model == "consistent" ? "precise" : model)});
  if (model == "consistent") command.flags.push_back({"-ffp-contract=off"});
}

template <void (*take)(Command&, const std::string&)>
void with_value(Command& command, const Use& use) {
  take(command, use.value);
}

void add_frontend_flags(Command& command, const Use& use) {
  append(command.device_flags, split_words(use.value));
}

void use_openmp(Command& command, const Use&) { command.flags.push_back({"-fopenmp"}); }
void drop_openmp(Command& command, const Use&) { std::erase(command.flags, Flag{"-fopenmp"}); }
void use_simd_pragmas(Command& command, const Use&) { command.flags.push_back({"-fopenmp-simd"}); }
void use_this_cpu(Command& command, const Use&) { command.flags.push_back({"-march=native"}); }

template <int level>
void use_cpu_level(Command& command, const Use&) {
  command.flags.push_back({fmt::format("-march=x86-64-v{}", level)});
}

constexpr Option refused(std::string_view name, Form form, std::string_view why) {
  return {.name = name, .form = form, .refusal = why};
}

constexpr std::string_view no_libraries =
    "Intel's libraries do not come with Weft. Name one for the host with -I, -L and -l";
constexpr std::string_view no_device_link =
    "Weft has no device link, since each object holds its own kernels. Link the objects as they "
    "are";
constexpr std::string_view no_assembler =
    "Clang's own assembler puts the kernels into the object. Leave it out";
constexpr std::string_view no_offload = "OpenMP runs on the host alone. Use -fopenmp";

// clang-format off
constexpr Option table[] = {
    {"-fsycl", none, set<&Command::is_sycl>, "", "Compile C++ sources as SYCL 2020"},
    {"-fno-sycl", none, set<&Command::is_sycl, false>, "", "Compile them as plain C++"},
    {"-std", equals, set_standard, "STANDARD", "C++17, which is the default, or a later one. C files have their own"},
    {"--std", equals, set_standard},
    {"-sycl-std=", joined, check_sycl_standard, "2020", "The only one"},
    {"-fsycl-targets=", joined, with_value<add_targets>, "TARGET,...", "spir64, spir64_x86_64, x86_64, native_cpu, nvptx64-nvidia-cuda or nvidia_gpu_sm_N. The last two store PTX as well"},
    {"-arch=", joined, with_value<add_gpus>, "sm_N", "The same as --offload-arch"},
    {"--offload-arch=", joined, with_value<add_gpus>, "sm_N,...", "Store PTX. The lowest architecture counts, and at least 75"},
    {"--cuda-gpu-arch=", joined, with_value<add_gpus>, "sm_N", "The same"},
    {"-Xsycl-target-backend", targeted, with_value<add_backend_flags>, "FLAGS", "Only those two have an effect"},
    {"-Xsycl-target-linker", targeted, with_value<add_backend_flags>, "FLAGS", "The same"},
    {"-Xs", either, with_value<add_backend_flags>, "FLAGS", "The same"},
    {"-Xsycl-target-frontend", targeted, add_frontend_flags, "FLAGS", "Flags for the device pass alone, whatever the target"},
    {"-Xarch_device", separate, add_frontend_flags, "FLAG", "The same"},
    {"-Xarch_host", separate, add_value<&Command::host_flags>, "FLAG", "A flag for the host pass alone"},
    {"-Xcuda-ptxas", separate, add_value<&Command::assembler_flags>, "FLAG", "Only --maxrregcount has an effect"},
    {"-fgpu-flush-denormals-to-zero", none, set<&Invocation::flushes_denormals>, "", "Flush denormals to zero in kernels, as -ffast-math does"},
    {"-fcuda-flush-denormals-to-zero", none, set<&Invocation::flushes_denormals>, "", "The same"},
    {"-fno-gpu-flush-denormals-to-zero", none, set<&Invocation::flushes_denormals, false>},
    {"-fno-cuda-flush-denormals-to-zero", none, set<&Invocation::flushes_denormals, false>},
    {"-ftz", none, set<&Invocation::flushes_denormals>},
    {"-no-ftz", none, set<&Invocation::flushes_denormals, false>},
    {"-fno-offload-fp32-prec-div", none, set<&Invocation::divides_precisely, false>, "", "On a GPU, approximate divisions of floats, as -ffast-math does"},
    {"-fno-offload-fp32-prec-sqrt", none, set<&Invocation::has_precise_roots, false>, "", "Likewise, for square roots"},
    {"-foffload-fp32-prec-div", none, set<&Invocation::divides_precisely>},
    {"-foffload-fp32-prec-sqrt", none, set<&Invocation::has_precise_roots>},
    {"-fsycl-fp32-prec-sqrt", none, set<&Invocation::has_precise_roots>},
    {"-fp-model", equals, set_floating_model, "MODEL", "As -ffp-model. The default is precise"},
    {"-ffp-model=", joined, set_floating_model},
    {"-qopenmp", none, use_openmp, "", "As -fopenmp, which is for host code"},
    {"-fiopenmp", none, use_openmp, "", "The same"},
    {"-fopenmp=libomp", none, use_openmp}, {"-fopenmp=libiomp5", none, use_openmp},
    {"-fno-openmp", none, drop_openmp}, {"-qno-openmp", none, drop_openmp},
    {"-qopenmp-simd", none, use_simd_pragmas}, {"-fiopenmp-simd", none, use_simd_pragmas},
    {"-xHost", none, use_this_cpu, "", "As -march=native"},
    {"-xhost", none, use_this_cpu}, {"-xHOST", none, use_this_cpu},
    {"-xSSE4.2", none, use_cpu_level<2>}, {"-xCORE-AVX2", none, use_cpu_level<3>}, {"-xCORE-AVX512", none, use_cpu_level<4>},
    {"-fsycl-device-only", none, set<&Command::shows_device_text>, "", "With -E, show what the device pass reads"},
    {"--report", none, set<&Invocation::reports>, "", "Say how each kernel was vectorised"},
    {"--emit", equals, emit, "asm|ir|ptx", "Only write the kernels' assembly, LLVM IR or PTX"},
    {"-v", none, set<&Invocation::is_verbose>, "", "Show each command"},
    {"--verbose", none, set<&Invocation::is_verbose>},
    {"-###", none, set<&Invocation::is_dry_run>, "", "Show each command and run none"},
    {"--help", none, stop_at<Goal::help>, "", "Show the help"},
    {"-help", none, stop_at<Goal::help>},

    // Clang's own, which decide the steps of a build.
    {"-o", either, [](Command& command, const Use& use) { command.call.output = use.value; }},
    {"-x", either, [](Command& command, const Use& use) { command.language = use.value == "none" ? "" : use.value; }},
    {"-c", none, stop_before_link}, {"-S", none, stop_before_link}, {"-fsyntax-only", none, stop_before_link},
    {"-E", none, stop_at<Goal::preprocessed>},
    {"-M", none, want_rule<true, Goal::dependencies>}, {"-MM", none, want_rule<false, Goal::dependencies>},
    {"-MD", none, want_rule<true>}, {"-MMD", none, want_rule<false>},
    {"-Wp,-MD,", joined, want_rule_in_file<true>}, {"-Wp,-MMD,", joined, want_rule_in_file<false>},
    {"-MF", either, [](Command& command, const Use& use) { command.call.rule.file = use.value; }},
    {"-MT", either, shape_rule}, {"-MQ", either, shape_rule}, {"-MP", none, shape_rule}, {"-MG", none, shape_rule},
    {"-l", either, add_library}, {"-Wl,", joined, add_linker_flag}, {"-Xlinker", separate, add_linker_flag},
    {"-z", separate, add_linker_flag}, {"-e", separate, add_linker_flag}, {"-rpath", separate, add_linker_flag},
    {"-L", either, [](Command& command, const Use& use) { command.call.library_folders.push_back(use.value); }},
    {"-I", either, pass_on_folder}, {"-isystem", either, pass_on_folder},
    {"--version", none, pass_on_and_stop_at<Goal::version>}, {"-dumpversion", none, pass_on_and_stop_at<Goal::version>},
    {"-dumpmachine", none, pass_on_and_stop_at<Goal::version>}, {"-print-", joined, pass_on_and_stop_at<Goal::version>},

    // Their values would pass for inputs.
    {"-D", either, pass_on}, {"-U", either, pass_on}, {"-B", either, pass_on}, {"-MJ", either, pass_on},
    {"-include", either, pass_on}, {"--include", separate, pass_on}, {"-include-pch", separate, pass_on},
    {"-imacros", separate, pass_on}, {"-iquote", separate, pass_on}, {"-idirafter", separate, pass_on},
    {"-isysroot", separate, pass_on}, {"-iprefix", separate, pass_on}, {"-iwithprefix", separate, pass_on},
    {"-iwithprefixbefore", separate, pass_on}, {"-ivfsoverlay", separate, pass_on}, {"-cxx-isystem", separate, pass_on},
    {"-isystem-after", separate, pass_on}, {"-stdlib++-isystem", separate, pass_on}, {"-resource-dir", separate, pass_on},
    {"--sysroot", separate, pass_on}, {"-target", separate, pass_on}, {"--config", separate, pass_on},
    {"--param", separate, pass_on}, {"-mllvm", separate, pass_on}, {"-dumpdir", separate, pass_on},
    {"-Xclang", separate, pass_on}, {"-Xassembler", separate, pass_on}, {"-Xpreprocessor", separate, pass_on},
    {"-T", separate, pass_on}, {"-u", separate, pass_on}, {"--serialize-diagnostics", separate, pass_on},

    {"-fsycl-unnamed-lambda"}, {"-fno-sycl-unnamed-lambda"},
    {"-fsycl-id-queries-fit-in-int"}, {"-fno-sycl-id-queries-fit-in-int"}, {"-fsycl-id-queries-range=", joined},
    {"-fsycl-device-code-split", joined}, {"-fsycl-rdc"}, {"-fno-sycl-rdc"}, {"-fgpu-rdc"}, {"-fno-gpu-rdc"},
    {"-fsycl-max-parallel-link-jobs=", joined}, {"-flink-huge-device-code"}, {"-fno-link-huge-device-code"},
    {"-fsycl-link-huge-device-code"}, {"-fpreview-breaking-changes"},
    {"-fsycl-early-optimizations"}, {"-fno-sycl-early-optimizations"},
    {"-fsycl-dead-args-optimization"}, {"-fno-sycl-dead-args-optimization"},
    {"-fsycl-device-lib=", joined}, {"-fno-sycl-device-lib=", joined}, {"-fsycl-device-lib-jit-link"},
    {"-fsycl-instrument-device-code"}, {"-fno-sycl-instrument-device-code"},
    {"-fsycl-range-rounding=", joined}, {"-fsycl-exp-range-rounding"}, {"-fsycl-disable-range-rounding"},
    {"-fsycl-decompose-functor"}, {"-fno-sycl-decompose-functor"},
    {"-fsycl-force-inline-kernel-lambda"}, {"-fno-sycl-force-inline-kernel-lambda"},
    {"-fsycl-remove-unused-external-funcs"}, {"-fno-sycl-remove-unused-external-funcs"},
    {"-fsycl-allow-device-image-dependencies"}, {"-fsycl-allow-func-ptr"}, {"-fsycl-optimize-non-user-code"},
    {"-fsycl-embed-ir"}, {"-fsycl-use-bitcode"}, {"-fsycl-device-obj=", joined},
    {"-fsycl-default-sub-group-size=32"}, {"-fsycl-libspirv-path=", joined}, {"-fno-sycl-libspirv"},
    {"-fgpu-inline-threshold=", joined}, {"-ftarget-register-alloc-mode=", joined}, {"-ftarget-compile-fast"},
    {"--offload-compress"}, {"--offload-compression-level=", joined}, {"--offload-new-driver"}, {"--no-offload-new-driver"},
    {"--cuda-path=", joined}, {"-nocudalib"}, {"-fcuda-short-ptr"}, {"-qopt-report", joined}, {"-Rno-debug-disables-optimization"},
    {"-flto", joined}, {"-ffat-lto-objects"}, {"-fwhole-program-vtables"}, {"-foffload-lto", joined}, {"-ipo"},

    refused("-fsycl-host-compiler", joined, "Clang compiles all of a SYCL file, since both passes must name its kernels alike. Build other files with that compiler, and link them"),
    refused("-fsycl-host-only", none, "Each object holds its own kernels. Without -fsycl, the headers give the host's API alone"),
    refused("-fsycl-default-sub-group-size", joined, "Sub-groups have 32 work-items on every device. Leave it out"),
    refused("-fsycl-link", joined, no_device_link), refused("-fsycl-add-targets", joined, no_device_link),
    refused("-qmkl", joined, no_libraries), refused("-qtbb", none, no_libraries), refused("-qdaal", joined, no_libraries), refused("-qipp", joined, no_libraries),
    refused("-fintelfpga", none, "Weft does not run on FPGAs. Leave it out to build for CPUs and NVIDIA's GPUs"),
    refused("-fopenmp-targets", joined, no_offload), refused("-fsycl-pstl-offload", joined, "Standard algorithms run on the host alone. Leave it out"),
    refused("-fno-integrated-as", none, no_assembler), refused("-no-integrated-as", none, no_assembler),
    refused("-emit-llvm", none, "Use --emit ir for the kernels' IR"),
    refused("-fsycl-", joined, "weftcc -fsycl --help lists the options"), refused("-fno-sycl-", joined, "weftcc -fsycl --help lists the options"),
};
// clang-format on

std::string value_text(const Option& option) {
  const std::string_view gap = option.value.empty() || option.form == joined ? ""
                               : option.form == targeted                     ? "[=TARGET] "
                               : option.form == equals                       ? "="
                                                                             : " ";
  return fmt::format("{}{}", gap, option.value);
}

}  // namespace

std::span<const Option> options() { return table; }

tools::Usage usage() {
  tools::Usage usage{
      .command = "weftcc -fsycl",
      .arguments = "[OPTION...] FILE...",
      .summary = "Build SYCL programs for a CPU or an NVIDIA GPU, with Clang's options and these",
      .examples = {"weftcc -fsycl -O2 app.cpp -o app", "weftcc -fsycl -c app.cpp --report"}};
  std::string ignored = "These are accepted and have no effect:";
  std::string refusals = "These are refused:";
  for (const Option& option : table) {
    if (!option.help.empty()) {
      usage.options.push_back(
          {{std::string(option.name)}, value_text(option), std::string(option.help)});
    } else if (option.apply == nullptr && !option.name.ends_with('-')) {
      (option.refusal.empty() ? ignored : refusals) += fmt::format(" {}", option.name);
    }
  }
  usage.notes = {ignored, refusals};
  return usage;
}

}  // namespace weft::weftcc::sycl
