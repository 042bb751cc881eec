#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/builtins/samples.hpp"

namespace llvm::orc {
class LLJIT;
}

namespace weft::test {

/// OpenCL C with the GPU's built-ins, compiled for this CPU. Models stand in for the GPU's own
/// instructions.
class ModelledProgram {
 public:
  /// Throws if the build fails, or leaves a function undefined.
  explicit ModelledProgram(const std::string& source, const std::string& options = {});
  ~ModelledProgram();

  /// Calls a kernel that takes x, y, n and the result by pointer, once for each sample.
  template <class T>
  [[nodiscard]] std::vector<T> tabulate(std::string_view kernel, const Samples<T>& samples) const {
    const auto function =
        reinterpret_cast<void (*)(const T*, const T*, const int*, T*)>(find(kernel));
    std::vector<T> results(samples.count);
    for (std::size_t at = 0; at < samples.count; ++at) {
      function(&samples.x[at], &samples.y[at], &samples.n[at], &results[at]);
    }
    return results;
  }

 private:
  [[nodiscard]] void* find(std::string_view kernel) const;

  std::unique_ptr<llvm::orc::LLJIT> jit_;
};

}  // namespace weft::test
