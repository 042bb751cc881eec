#pragma once

#include <map>
#include <utility>

#include "core/check/finding.hpp"
#include "core/command.hpp"
#include "image/check_abi.hpp"

namespace weft::cpu::check {

using weft::check::Deed;
using weft::check::Fault;
using weft::check::Finding;

/// What the work-item of rank `item` does at `site`. `bytes` is for an access.
Deed deed_of(const core::Kernel& kernel, const core::Grid& grid, const core::Extent& group,
             unsigned item, const image::CheckSite& site, std::uint64_t bytes);

/// Passes on the faults that one thread finds in a launch. The first at each site goes at once, in
/// case the kernel never ends, and the rest are only counted.
class Reporter {
 public:
  explicit Reporter(const core::Launch& launch) : launch_(launch) {}
  Reporter(const Reporter&) = delete;
  Reporter& operator=(const Reporter&) = delete;
  ~Reporter();

  void start_group(const core::Extent& group) { group_ = group; }

  [[nodiscard]] Deed deed(const image::CheckSite& site, unsigned item,
                          std::uint64_t bytes = 0) const {
    return deed_of(*launch_.kernel, launch_.grid, group_, item, site, bytes);
  }

  /// `describe` gives the Finding, and is called only for the first.
  void report(Fault fault, const image::CheckSite& site, std::uint64_t count,
              const auto& describe) {
    if (const auto known = repeats_.find({&site, fault}); known != repeats_.end()) {
      known->second.count += count;
      return;
    }
    Finding finding = describe();
    finding.fault = fault;
    finding.count = count;
    weft::check::report(finding);
    finding.count = 0;
    repeats_.emplace(std::pair(&site, fault), std::move(finding));
  }

 private:
  const core::Launch& launch_;
  core::Extent group_{};
  std::map<std::pair<const image::CheckSite*, Fault>, Finding> repeats_;
};

}  // namespace weft::cpu::check
