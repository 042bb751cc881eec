#include "tools/weftcc/compile.hpp"

#include <algorithm>
#include <cstdio>
#include <iterator>
#include <set>
#include <sstream>

#include "base/error.hpp"
#include "image/encoding.hpp"
#include "tools/weftcc/cccl.hpp"
#include "tools/weftcc/flags.hpp"
#include "tools/weftcc/mended_sources.hpp"
#include "tools/weftcc/process.hpp"
#include "tools/weftcc/stub_names.hpp"

namespace weft::weftcc {
namespace {

namespace fs = std::filesystem;

/// Flags that write a rule into `file` on the side.
Words rule_flags(const DependencyRule& rule, const std::string& object, const std::string& file) {
  Words flags = {rule.has_system_headers ? "-MD" : "-MMD", "-MF", file};
  append(flags, rule.target.empty() ? Words{"-MQ", object} : Words{"-MT", rule.target});
  if (rule.has_phony_targets) flags.emplace_back("-MP");
  return flags;
}

/// Ends an attempt whose errors have been mended.
struct Mended : std::exception {};

auto until_nothing_is_mended(std::invocable auto attempt) {
  while (true) {
    try {
      return attempt();
    } catch (const Mended&) {
      continue;
    }
  }
}

std::string run_device_pass(Session& session, const Words& command) {
  if (!session.announce(command)) return {};
  Captured run = capture(command);
  if (const Mends mends = run.status != 0 ? mend_after(session, run.errors) : Mends{};
      mends.are_any) {
    fmt::print(stderr, "{}", mends.warnings);
    throw Mended();
  }
  fmt::print(stderr, "{}{}", run.errors, advice_on_cccl(run.errors));
  if (run.status != 0) throw Stopped();
  return std::move(run.output);
}

image::Reply compile_ptx(Session& session, const Input& source, image::Stage stage) {
  const std::string text = session.call.is_dry_run ? "" : read_file(source.text);
  return session.compile_kernels({.stage = stage, .ptx = {{source.text, text}}});
}

image::Reply compile_device_code(Session& session, const Words& pass, const std::string& source,
                                 image::Stage stage) {
  image::CudaUnit unit = {
      .bitcode = run_device_pass(session, pass + Words{"-emit-llvm", "-c", "-o", "-"}),
      .compute_capability = session.call.compute_capability()};
  if (session.call.keep_folder && !session.call.is_dry_run) {
    replace_file(session.temporary(fs::path(source).stem().string() + ".device.bc"), unit.bitcode);
  }
  return session.compile_kernels({.stage = stage, .cuda = std::move(unit)});
}

/// Runs the host pass beside the device's work. Clang reads the image last of all, from a pipe.
class HostPass {
 public:
  HostPass(const Session& session, Words command) {
    append(command, {"-Xclang", "-fcuda-include-gpubinary", "-Xclang", Streams::extra_path});
    if (session.announce(command)) process_.emplace(command, &errors_);
  }

  void finish(const image::Image& image) {
    if (!process_) return;
    const int status = process_->finish(encode(image));
    fmt::print(stderr, "{}", contents_of(errors_));
    if (status != 0) throw Stopped();
  }

 private:
  /// Held back, since after an error in the device pass it would only say the same again.
  Descriptor errors_ = memory_file("errors");
  std::optional<FedProcess> process_;
};

void compile_cuda(Session& session, const std::string& source, const std::string& object,
                  const std::string& rule_file) {
  const Invocation& call = session.call;
  Passes passes = passes_for(session, source, object);
  std::string host_rule;
  std::string device_rule;
  if (call.rule.is_wanted) {
    append(passes.host, rule_flags(call.rule, object, host_rule = session.temporary("host.d")));
    append(passes.device,
           rule_flags(call.rule, object, device_rule = session.temporary("device.d")));
  }
  HostPass host(session, passes.host + Words{"-c", "-o", object});
  host.finish(compile_device_code(session, passes.device, source, call.stage()).image);
  name_stubs_as_kernels(session, object);
  if (call.rule.is_wanted && !call.is_dry_run) {
    write_file(rule_file, merge_rules(read_file(host_rule), read_file(device_rule)));
  }
}

}  // namespace

std::string merge_rules(const std::string& host, const std::string& device) {
  const auto words_of = [](const std::string& rule) {
    std::istringstream text(rule);
    return std::set<std::string>(std::istream_iterator<std::string>(text), {});
  };
  return std::ranges::includes(words_of(host), words_of(device)) ? host : host + device;
}

void compile(Session& session, const Input& source, const std::string& object) try {
  const DependencyRule& rule = session.call.rule;
  const bool is_kept = session.call.goal == Goal::object;
  fs::path rule_file = is_kept ? fs::path(object) : fs::path(source.text).filename();
  rule_file = rule.file.empty() ? rule_file.replace_extension(".d") : fs::path(rule.file);
  if (source.kind == InputKind::cuda) {
    return until_nothing_is_mended([&] { compile_cuda(session, source.text, object, rule_file); });
  }
  session.run(host_command_for(session, source) + Words{"-c", "-o", object} +
              (rule.is_wanted ? rule_flags(rule, object, rule_file) : Words{}));
} catch (...) {
  discard_object(object);
  throw;
}

void write_module(Session& session, const Input& source, const std::string& file) {
  const Invocation& call = session.call;
  const bool is_ptx = call.goal == Goal::ptx;
  const image::Stage stage = is_ptx ? image::Stage::executable : call.stage();
  image::Reply reply;
  if (source.is_ptx()) {
    reply = compile_ptx(session, source, stage);
  } else {
    Words flags;
    if (call.rule.is_wanted) {
      const std::string beside = fs::path(file).replace_extension(".d");
      flags = rule_flags(call.rule, file, call.rule.file.empty() ? beside : call.rule.file);
    }
    reply = until_nothing_is_mended([&] {
      const Words pass = passes_for(session, source.text, file).device + flags;
      return compile_device_code(session, pass, source.text, stage);
    });
  }
  session.write(file, is_ptx ? reply.listing : encode(reply.image));
}

std::string preprocess(Session& session, const Input& source) {
  const Words flags = {"-E", "-o", "-"};
  if (source.kind != InputKind::cuda) {
    return session.output_of(host_command_for(session, source) + flags);
  }
  const Passes passes = passes_for(session, source.text, "");
  const bool is_for_host = session.call.goal == Goal::host_source;
  return session.output_of((is_for_host ? passes.host : passes.device) + flags);
}

std::string rule_for_make(Session& session, const Input& source, const std::string& object) {
  const auto rule_from = [&](const Words& command) {
    const std::string file = session.temporary("rule.d");
    session.run(command + Words{"-E", "-o", "/dev/null"} +
                rule_flags(session.call.rule, object, file));
    return session.call.is_dry_run ? "" : read_file(file);
  };
  if (source.kind != InputKind::cuda) return rule_from(host_command_for(session, source));
  const Passes passes = passes_for(session, source.text, object);
  const std::string host = rule_from(passes.host);
  return merge_rules(host, rule_from(passes.device));
}

std::string list_kernels(Session& session, const Input& source) {
  if (source.is_ptx()) return compile_ptx(session, source, image::Stage::executable).listing;
  if (source.kind != InputKind::cuda) return {};
  return until_nothing_is_mended([&] {
    const Words pass = passes_for(session, source.text, "").device;
    return compile_device_code(session, pass, source.text, image::Stage::executable).listing;
  });
}

}  // namespace weft::weftcc
