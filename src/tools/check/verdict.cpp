#include "tools/check/verdict.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <cstring>
#include <sstream>

#include "base/plural.hpp"
#include "base/settings.hpp"
#include "tools/json.hpp"

namespace weft::tools {
namespace {

constexpr int json_version = 1;

bool has_protection_keys() {
  const int key = pkey_alloc(0, 0);
  return key >= 0 && pkey_free(key) == 0;
}

Json if_known(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json to_json(const std::optional<check::WorkItem>& item) {
  return item ? Json{{"global", item->global}, {"local", item->local}, {"group", item->group}}
              : Json();
}

Json to_json(const check::Deed& deed) {
  return {{"operation", if_known(deed.what)},
          {"kernel", if_known(deed.kernel)},
          {"function", if_known(deed.function)},
          {"file", if_known(deed.file)},
          {"line", deed.line != 0 ? Json(deed.line) : Json()},
          {"work_item", to_json(deed.item)}};
}

Json to_json(const check::Finding& finding) {
  Json json{{"kind", check::name_of(finding.fault)}, {"count", finding.count}};
  json.update(to_json(finding.deed));
  json["allocation"] = if_known(finding.allocation);
  json["detail"] = if_known(finding.detail);
  json["other"] = finding.other ? to_json(*finding.other) : Json();
  json["rank"] = finding.rank ? Json(*finding.rank) : Json();
  return json;
}

Json to_json(const Checks& checks) {
  Json names = Json::array();
  std::istringstream list(to_string(checks));
  for (std::string name; std::getline(list, name, ',');) {
    names.push_back(name);
  }
  return names;
}

}  // namespace

std::string summary_of(const Verdict& verdict) {
  std::string text;
  const std::size_t faults = verdict.faults();
  if (verdict.processes == 0 && faults == 0) {
    text =
        "nothing was checked, as no process gave Weft any work. Is the program an OpenCL one, or "
        "built with weftcc?";
  } else {
    text = fmt::format("{} found in {}{}", faults != 0 ? count_of(faults, "fault") : "no faults",
                       count_of(verdict.processes, "process"), faults != 0 ? ":" : "");
  }
  for (const check::Finding& finding : verdict.findings) {
    text += fmt::format("\n  {}, {}", check::headline_of(finding),
                        finding.count == 1 ? "once" : fmt::format("{} times", finding.count));
  }
  if (verdict.unrecorded != 0) {
    text += fmt::format("\n  {} could not be recorded, and went to the program's standard error.",
                        count_of(verdict.unrecorded, "fault"));
  }
  if (verdict.job_ranks > verdict.processes) {
    text += fmt::format(
        "\n  The job had {} ranks. To check those on other machines, put `weft check` after the "
        "launcher.",
        verdict.job_ranks);
  }
  if (verdict.ending.signal != 0) {
    text += fmt::format("\n  The program was cut short by signal {} ({}).", verdict.ending.signal,
                        strsignal(verdict.ending.signal));
  }
  if (verdict.processes != 0 && verdict.checks.memory && !has_protection_keys()) {
    text += "\n  The host's accesses were not checked, as this machine has no protection keys.";
  }
  return text;
}

std::string json_of(const Verdict& verdict) {
  const Ending& ending = verdict.ending;
  Json json{{"version", json_version},
            {"command", verdict.command},
            {"checks", to_json(verdict.checks)},
            {"processes", verdict.processes},
            {"exit_status", ending.signal == 0 ? Json(ending.exit_status) : Json()},
            {"signal", ending.signal != 0 ? Json(ending.signal) : Json()},
            {"unrecorded_faults", verdict.unrecorded},
            {"faults", Json::array()}};
  for (const check::Finding& finding : verdict.findings) {
    json["faults"].push_back(to_json(finding));
  }
  return to_text(json) + '\n';
}

}  // namespace weft::tools
