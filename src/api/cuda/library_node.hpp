#pragma once

#include <cstdint>
#include <memory>

#include "api/cuda/cuda.hpp"
#include "runtime/language.hpp"

namespace weft::cuda {

/// A library's call in a graph. The application sees a host node, whose parameters stand for the
/// call for as long as any node has it. So they can be read back and given to another host node.
class LibraryNode {
 public:
  static std::shared_ptr<const LibraryNode> make(runtime::LibraryCall call);
  /// Null for the parameters of an ordinary host node.
  static std::shared_ptr<const LibraryNode> find(const cudaHostNodeParamsV2& parameters);

  /// For `make`.
  LibraryNode(runtime::LibraryCall call, std::uintptr_t number)
      : call_(std::move(call)), number_(number) {}
  LibraryNode(const LibraryNode&) = delete;
  LibraryNode& operator=(const LibraryNode&) = delete;
  ~LibraryNode();

  [[nodiscard]] const std::string& name() const { return call_.name; }
  [[nodiscard]] cudaGraphNodeParams parameters() const;
  /// For one launch, which is refused if the library cannot make it.
  [[nodiscard]] core::Call make_call() const;

 private:
  runtime::LibraryCall call_;
  std::uintptr_t number_;
};

}  // namespace weft::cuda
