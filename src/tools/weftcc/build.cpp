#include "tools/weftcc/build.hpp"

#include <algorithm>
#include <cstdio>

#include "base/error.hpp"
#include "tools/weftcc/compile.hpp"
#include "tools/weftcc/device_link.hpp"
#include "tools/weftcc/flags.hpp"
#include "tools/weftcc/process.hpp"

namespace weft::weftcc {
namespace {

namespace fs = std::filesystem;

std::string output_or(const Invocation& call, const std::string& usual_name) {
  return fs::path(call.output_folder) / (call.output.empty() ? usual_name : call.output);
}

bool makes_module(const Invocation& call, const Input& input) {
  return input.kind == InputKind::cuda || (input.is_ptx() && call.goal != Goal::ptx);
}

bool gives_text(const Invocation& call, const Input& input) {
  return input.is_source() || (input.is_ptx() && call.goal == Goal::listing);
}

void check_inputs(const Session& session) {
  const Invocation& call = session.call;
  const bool takes_objects = call.goal <= Goal::device_link && call.goal != Goal::object;
  const bool is_module = makes_modules(call.goal);
  int count = 0;
  for (const Input& input : call.inputs) {
    if (input.kind > InputKind::object) continue;
    session.check_input(input, output_or(call, ""));
    count += int{is_module ? makes_module(call, input) : gives_text(call, input) || takes_objects};
  }
  if (count == 0 && is_module) {
    fail(Cause::invalid_value, "there is no device code to build. Name a .cu file, or give -x cu");
  }
  if (count == 0) {
    fail(Cause::invalid_value,
         "there is nothing to build. Name a .cu, .cpp or .c file, or give the language with -x");
  }
  if (count > 1 && (call.goal == Goal::object || is_module) && !call.output.empty()) {
    fail(Cause::invalid_value, "-o names one {}, but there are {} sources",
         is_module ? "file" : "object", count);
  }
}

std::string text_for(Session& session, const Input& source) {
  const Invocation& call = session.call;
  if (call.goal == Goal::preprocessed) return preprocess(session, source);
  if (call.goal == Goal::listing) return list_kernels(session, source);
  return rule_for_make(session, source, fs::path(call.output_folder) / source.renamed(".o"));
}

void write_text(Session& session) {
  const Invocation& call = session.call;
  std::string text;
  for (const Input& input : call.inputs) {
    if (gives_text(call, input)) text += text_for(session, input);
  }
  const bool is_rule = call.goal == Goal::dependencies && !call.rule.file.empty();
  const std::string& file = is_rule ? call.rule.file : call.output;
  session.write(file.empty() ? "-" : file, text);
}

void write_host_sources(Session& session) {
  for (const Input& input : session.call.inputs) {
    if (!input.is_source()) continue;
    const std::string name = fs::path(input.text).filename().string() + ".cpp.ii";
    session.write(output_or(session.call, name), preprocess(session, input));
  }
}

void write_modules(Session& session) {
  const Invocation& call = session.call;
  const char* extension = call.goal == Goal::ptx     ? ".ptx"
                          : call.goal == Goal::cubin ? ".cubin"
                                                     : ".fatbin";
  for (const Input& input : call.inputs) {
    if (!makes_module(call, input)) continue;
    write_module(session, input, output_or(call, input.renamed(extension)));
  }
}

/// The inputs, with an object in place of each source.
std::vector<Input> compile_all(Session& session) {
  std::vector<Input> inputs = session.call.inputs;
  for (Input& input : inputs) {
    if (!input.is_source()) continue;
    const std::string object = session.call.goal == Goal::object
                                   ? output_or(session.call, input.renamed(".o"))
                                   : session.temporary(input.renamed(".o"));
    compile(session, input, object);
    input = {InputKind::object, object};
  }
  return inputs;
}

void make_archive(const Session& session, std::span<const Input> inputs) {
  const std::string archive = output_or(session.call, "a.a");
  Words command = {session.call.archiver, "qcs", archive};
  for (const Input& input : inputs) {
    if (input.kind == InputKind::object) command.push_back(input.text);
  }
  if (!session.call.is_dry_run && fs::is_regular_file(archive)) fs::remove(archive);
  session.run(command);
}

bool takes_shared_libraries(const Words& link) {
  constexpr std::array others = {"-static", "--static", "-static-pie",   "--static-pie",
                                 "-r",      "-Wl,-r",   "--relocatable", "-Wl,--relocatable"};
  return std::ranges::find_first_of(link, others) == link.end();
}

void link_program(Session& session, std::span<const Input> inputs, const std::string& program) {
  const Invocation& call = session.call;
  const Toolkit& toolkit = session.toolkit;
  Words command = {toolkit.host_compiler, "-o", program};
  append(command, call.host_flags);
  if (call.is_shared) command.emplace_back("-shared");
  append(command, toolkit.library_flags());
  for (const std::string& folder : call.library_folders) command.push_back("-L" + folder);

  // These come first, to answer for their symbols before the libraries that users name. They are
  // spelt so that CMake, which reads this command, does not copy them without the run path.
  Words first = {"-rpath", toolkit.runtimes().string(), "--push-state", "--no-as-needed"};
  if (call.links_runtime) first.emplace_back("--library=weft-cuda");
  // Clang's OpenMP code needs LLVM's runtime, which serves GCC's code too.
  if (uses_openmp(call)) first.emplace_back("--library=:libomp.so.5");
  first.emplace_back("--pop-state");
  for (const std::string& flag : first) append(command, {"-Xlinker", flag});

  // As with nvcc, the order of objects and libraries does not matter.
  command.emplace_back("-Wl,--start-group");
  const std::string linked = session.temporary("device-link.o");
  if (call.links_device_code &&
      link_device_code(session, inputs, linked, IfNothingToLink::write_nothing)) {
    command.push_back(linked);
  }
  for (const Input& input : inputs) command.push_back(input.for_linker());
  if (call.links_runtime) append(command, {"-lcudadevrt", "-lcudart_static"});
  append(command, {"-lstdc++", "-lm", "-Wl,--end-group"});
  if (takes_shared_libraries(command)) append(command, toolkit.link_if_needed({"sycl"}));
  session.run(command);
}

}  // namespace

int build(Invocation invocation) {
  hide_other_toolkits(invocation);
  if (invocation.goal <= Goal::run && invocation.rule.target.empty()) {
    invocation.rule.target = output_or(invocation, "a.out");  // Its objects are temporary.
  }
  Session session(std::move(invocation));
  const Invocation& call = session.call;
  if (call.is_verbose || call.is_dry_run) fmt::print(stderr, "{}", describe(session.toolkit));
  check_inputs(session);
  if (makes_modules(call.goal)) {
    write_modules(session);
    return 0;
  }
  if (call.goal >= Goal::listing) {
    call.goal == Goal::host_source ? write_host_sources(session) : write_text(session);
    return 0;
  }
  const std::vector<Input> inputs = compile_all(session);
  if (call.goal == Goal::archive) {
    make_archive(session, inputs);
  } else if (call.goal == Goal::device_link) {
    link_device_code(session, inputs, output_or(call, "a_dlink.o"), IfNothingToLink::write_object);
  } else if (call.goal != Goal::object) {
    link_program(session, inputs, output_or(call, "a.out"));
  }
  if (call.goal != Goal::run) return 0;
  Words command = {fs::absolute(output_or(call, "a.out"))};
  append(command, call.run_arguments);
  return session.announce(command) ? Process(command).wait() : 0;
}

}  // namespace weft::weftcc
