#pragma once

#include <exception>
#include <unordered_map>
#include <weft/comm/types.hpp>

namespace weft::comm {

/// Stands for each peer, and for `any_source` too.
inline constexpr int everyone = -2;

/// The sources from which nothing more will come, and why. The first reason stands.
class Endings {
 public:
  void add(int source, const std::exception_ptr& reason) { reasons_.try_emplace(source, reason); }

  [[nodiscard]] std::exception_ptr of(int source) const {
    if (reasons_.empty()) {
      return nullptr;
    }
    auto found = reasons_.find(source);
    found = found != reasons_.end() ? found : reasons_.find(everyone);
    return found != reasons_.end() ? found->second : nullptr;
  }

 private:
  std::unordered_map<int, std::exception_ptr> reasons_;
};

}  // namespace weft::comm
