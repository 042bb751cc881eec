#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "core/check/finding.hpp"

namespace weft::tools {

/// What all the processes of a run have left in their folder.
class Gathering {
 public:
  explicit Gathering(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// The findings that have come since the last call, but none that counts as an earlier one.
  std::vector<check::Finding> take_news();
  /// All that `take_news` has given, in that order, with the counts that they have reached.
  [[nodiscard]] std::vector<check::Finding> totals() const;

  /// That have given Weft work.
  [[nodiscard]] std::size_t processes() const { return processes_; }
  /// Of the largest job that any of them was part of.
  [[nodiscard]] std::size_t job_ranks() const { return job_ranks_; }
  /// Findings that went to standard error, since they could not be written.
  [[nodiscard]] std::size_t unrecorded() const { return unrecorded_; }

 private:
  std::filesystem::path folder_;
  std::set<std::filesystem::path> seen_;
  std::vector<std::filesystem::path> finding_files_;
  std::set<std::string> keys_;
  std::size_t processes_ = 0;
  std::size_t job_ranks_ = 0;
  std::size_t unrecorded_ = 0;
};

}  // namespace weft::tools
