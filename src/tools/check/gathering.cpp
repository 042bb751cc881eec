#include "tools/check/gathering.hpp"

#include <algorithm>
#include <map>
#include <sstream>

#include "base/error.hpp"
#include "base/file.hpp"
#include "core/check/finding_file.hpp"

namespace weft::tools {
namespace {

namespace fs = std::filesystem;

check::Finding read_finding(const fs::path& path) {
  std::optional<check::Finding> finding = check::decode_finding(read_file(path));
  if (!finding) {
    fail(
        Cause::invalid_value,
        "a fault was found, but '{}' cannot be read. Does the program use another release of Weft?",
        path.string());
  }
  return std::move(*finding);
}

}  // namespace

std::vector<check::Finding> Gathering::take_news() {
  std::vector<fs::path> fresh;
  std::error_code is_gone;  // The program may run to its end, and `totals` then says so.
  for (const fs::path& path : fs::directory_iterator(folder_, is_gone)) {
    if (path.extension() == check::presence_suffix) {
      processes_ += seen_.insert(path).second ? 1 : 0;
      std::size_t ranks = 0;
      char dot = 0;
      std::istringstream(path.stem().extension()) >> dot >> ranks;
      job_ranks_ = std::max(job_ranks_, ranks);
    } else if (path.extension() == check::unrecorded_suffix) {
      unrecorded_ += seen_.insert(path).second ? 1 : 0;
    } else if (path.extension() == check::finding_suffix && seen_.insert(path).second) {
      fresh.push_back(path);
    }
  }
  std::ranges::sort(fresh);  // Each process numbers its own.
  std::vector<check::Finding> news;
  for (const fs::path& path : fresh) {
    check::Finding finding = read_finding(finding_files_.emplace_back(path));
    if (keys_.insert(check::key_of(finding)).second) {
      news.push_back(std::move(finding));
    }
  }
  return news;
}

std::vector<check::Finding> Gathering::totals() const {
  if (!fs::exists(folder_)) {
    fail(Cause::system,
         "faults may have been missed, as '{}' was deleted while the program ran. Set TMPDIR to a "
         "folder that it leaves alone",
         folder_.string());
  }
  std::vector<check::Finding> totals;
  std::map<std::string, std::size_t> indices;
  for (const fs::path& path : finding_files_) {
    check::Finding finding = read_finding(path);
    if (const auto [entry, is_new] = indices.try_emplace(check::key_of(finding), totals.size());
        is_new) {
      totals.push_back(std::move(finding));
    } else {
      totals[entry->second].count += finding.count;
    }
  }
  return totals;
}

}  // namespace weft::tools
