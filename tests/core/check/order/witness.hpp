#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <vector>

#include "core/check/finding_file.hpp"
#include "core/observer.hpp"
#include "core/task.hpp"
#include "support/eventually.hpp"
#include "support/scratch_folder.hpp"

namespace weft::test {

/// Turns the check on for the process, and watches it from outside the program's own calls.
class OrderWitness final : core::Observer {
 public:
  OrderWitness() {
    setenv("WEFT_CHECK", "order", 1);
    setenv("WEFT_CHECK_DIR", folder_.path().c_str(), 1);
    enlist(*this);
  }

  /// Lets all commands happen to end, which is no order.
  void let_all_end() const {
    ASSERT_TRUE(eventually([this] { return unfinished_ == 0; }));
  }

  /// Since the last call. Of findings that count as one, each is a copy of the first.
  std::vector<check::Finding> findings() {
    let_all_end();
    std::vector<check::Finding> fresh;
    for (const auto& entry : std::filesystem::directory_iterator(folder_.path())) {
      if (entry.path().extension() == check::finding_suffix) {
        std::ostringstream bytes;
        bytes << std::ifstream(entry.path()).rdbuf();
        const check::Finding finding = check::decode_finding(bytes.str()).value();
        for (std::uint64_t& count = counts_[entry.path()]; count < finding.count; ++count) {
          fresh.push_back(finding);
        }
      }
    }
    return fresh;
  }

  std::size_t faults() { return findings().size(); }

 private:
  void on_made(const core::Task& /*task*/) override { ++unfinished_; }
  void on_concluded(const core::Event& event) override {
    if (dynamic_cast<const core::Task*>(&event) != nullptr) {
      --unfinished_;
    }
  }

  ScratchFolder folder_;
  std::atomic<int> unfinished_ = 0;
  std::map<std::filesystem::path, std::uint64_t> counts_;
};

inline OrderWitness witness;

}  // namespace weft::test
