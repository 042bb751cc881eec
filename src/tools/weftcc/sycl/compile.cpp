#include "tools/weftcc/sycl/compile.hpp"

#include <fmt/format.h>

#include <set>
#include <sstream>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "tools/weftcc/compile.hpp"
#include "tools/weftcc/process.hpp"
#include "tools/weftcc/sycl/device_pass.hpp"
#include "tools/weftcc/sycl/flags.hpp"
#include "tools/weftcc/sycl/unit_assembly.hpp"

namespace weft::weftcc::sycl {
namespace {

/// The name under which unit.h is installed.
constexpr const char* unit_header = "__weftcc_unit.h";

bool has_device_pass(const Command& command, const Input& source) {
  return command.is_sycl && source.language == "c++";
}

/// Where one pass writes its rule for make, on the side.
class Rule {
 public:
  Rule(Session& session, const Command& command, const std::string& target) {
    const DependencyRule& rule = command.call.rule;
    if (!rule.is_wanted) return;
    file_ = session.temporary("rule.d");
    const bool is_all = command.call.goal == Goal::dependencies;
    flags_ = {fmt::format("-M{}{}", rule.has_system_headers ? "" : "M", is_all ? "" : "D"), "-MF",
              file_};
    if (rule.target.empty()) append(flags_, {"-MQ", target});
    append(flags_, command.rule_flags);
  }

  [[nodiscard]] const Words& flags() const { return flags_; }
  [[nodiscard]] std::string text() const {
    return std::filesystem::exists(file_) ? read_file(file_) : "";
  }

 private:
  std::string file_;
  Words flags_;
};

void run_both_passes(Session& session, const Command& command, const Input& source,
                     const Words& host_pass, const DeviceRuleFlags& device_rule_flags) {
  std::optional<FedProcess> host;
  if (session.announce(host_pass)) host.emplace(host_pass);
  const image::Reply reply = run_device_pass(session, command, source, device_rule_flags);
  if (host && host->finish(assembly_of_unit(reply, session.temporary("unit"))) != 0)
    throw Stopped();
  session.show(reply);
}

/// Lines that change whenever the device's text does, and that name all of its files. Without them
/// ccache, which judges by -E, would take a changed kernel for the old one.
std::string trace_of_device_pass(const std::string& text) {
  std::set<std::string> markers;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("# 1 \"")) markers.insert(line.substr(0, line.rfind('"') + 1) + '\n');
  }
  return fmt::format("{}#pragma weft device_pass \"{}\"\n", fmt::join(markers, ""),
                     content_hash(text));
}

void preprocess(const Session& session, const Command& command, const Words& host, Words device,
                const DeviceRuleFlags& rules, const std::string& output) {
  for (const char* flag : {"-dM", "-dD", "-P", "-C"}) {
    if (command.has(flag)) device.emplace_back(flag);
  }
  std::string text =
      session.output_of(command.shows_device_text ? device + rules.portable : host + Words{"-E"});
  if (!command.shows_device_text) {
    std::string for_devices = session.output_of(device + rules.portable);
    if (command.call.stores_ptx) {
      const Words for_gpus = device + gpu_macros(command) + rules.for_gpus;
      for_devices += preprocess_quietly(session, for_gpus).value_or("");
    }
    if (!command.has("-P") && !command.has("-dM")) text += trace_of_device_pass(for_devices);
  }
  session.write(output, text);
}

void check_not_preprocessed(const Command& command, const Input& source) {
  if (!command.is_sycl || source.language != "c++-cpp-output" || source.text == "-") return;
  if (read_file(source.text).find("__weft_sycl_unit") == std::string::npos) return;
  fail(Cause::unsupported,
       "'{}' was preprocessed for the host, and so lacks its kernels. Compile its source",
       source.text);
}

}  // namespace

std::string compile(Session& session, const Command& command, const Input& source,
                    const std::string& output, const std::string& target) {
  const Goal goal = command.call.goal;
  const bool is_sycl = has_device_pass(command, source);
  const Rule host_rule(session, command, target);
  const Rule device_rule(session, command, target);
  const Rule gpu_rule(session, command, target);
  const DeviceRuleFlags device_rules = {device_rule.flags(), gpu_rule.flags()};
  const auto rule = [&] {
    return merge_rules(merge_rules(host_rule.text(), device_rule.text()), gpu_rule.text());
  };
  Words host = host_command(session, command, source) + host_rule.flags();

  if (goal >= Goal::preprocessed) {
    if (is_sycl) {
      preprocess(session, command, host, device_command(session, command, source), device_rules,
                 output);
    } else {
      session.run(host + Words{"-E", "-o", output});
    }
    return rule();
  }

  check_not_preprocessed(command, source);
  host.push_back(command.stop.empty() ? "-c" : command.stop);
  if (!output.empty()) append(host, {"-o", output});
  // Files on the side, such as those of --coverage, must not follow a temporary object.
  if (goal == Goal::program) append(host, {"-dumpdir", target + '-'});
  if (!is_sycl) {
    session.run(host);
    return host_rule.text();
  }
  try {
    run_both_passes(session, command, source, host + Words{"-include", unit_header}, device_rules);
  } catch (...) {
    discard_object(output);
    throw;
  }
  return rule();
}

std::string list_kernels(Session& session, const Command& command, const Input& source) {
  if (!has_device_pass(command, source)) return {};
  const image::Reply reply = run_device_pass(session, command, source, {});
  session.show(reply);
  return reply.listing;
}

}  // namespace weft::weftcc::sycl
