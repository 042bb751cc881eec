#pragma once

#include <string>
#include <vector>

#include "base/config.hpp"
#include "core/check/finding.hpp"
#include "tools/supervise.hpp"

namespace weft::tools {

/// How a checked run went.
struct Verdict {
  std::vector<std::string> command;
  Checks checks;
  std::size_t processes = 0;
  std::size_t job_ranks = 0;  ///< If the command has launched a job.
  Ending ending;
  std::vector<check::Finding> findings;
  std::size_t unrecorded = 0;  ///< Further findings, of which nothing is known here.

  [[nodiscard]] std::size_t faults() const { return findings.size() + unrecorded; }
};

/// For people, who have seen each finding already.
std::string summary_of(const Verdict& verdict);
/// For programs. Keys may be added, but none may change.
std::string json_of(const Verdict& verdict);

}  // namespace weft::tools
