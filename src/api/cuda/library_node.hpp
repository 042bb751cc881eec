#pragma once

#include <cstdint>
#include <memory>

#include "api/cuda/cuda.hpp"
#include "runtime/shared_queue.hpp"

namespace weft::cuda {

/// A library's call in a graph, or another language's command. The application sees a host node,
/// whose parameters stand for it for as long as any node has it. So they can be read back and given
/// to another host node.
class LibraryNode {
 public:
  static std::shared_ptr<const LibraryNode> make(runtime::Recorded step);
  /// Null for the parameters of an ordinary host node.
  static std::shared_ptr<const LibraryNode> find(const cudaHostNodeParamsV2& parameters);

  /// For `make`.
  LibraryNode(runtime::Recorded step, std::uintptr_t number)
      : step_(std::move(step)), number_(number) {}
  LibraryNode(const LibraryNode&) = delete;
  LibraryNode& operator=(const LibraryNode&) = delete;
  ~LibraryNode();

  [[nodiscard]] const std::string& name() const { return step_.name; }
  [[nodiscard]] const core::Command& command() const { return step_.command; }
  [[nodiscard]] bool makes_call() const { return step_.make_call != nullptr; }
  [[nodiscard]] cudaGraphNodeParams parameters() const;
  /// For one launch, which is refused if the library cannot make it.
  [[nodiscard]] core::Call make_call() const;

 private:
  runtime::Recorded step_;
  std::uintptr_t number_;
};

}  // namespace weft::cuda
