#include "api/cuda/library_node.hpp"

#include <mutex>
#include <unordered_map>

#include "api/cuda/boundary.hpp"
#include "base/log.hpp"

namespace weft::cuda {
namespace {

/// The last launch of a graph may drop a node on any thread, so this has a lock of its own.
struct Register {
  static Register& instance() {
    static auto* const nodes = new Register;
    return *nodes;
  }

  std::mutex mutex;
  std::uintptr_t last_number = 0;
  std::unordered_map<std::uintptr_t, std::weak_ptr<const LibraryNode>> by_number;
};

void stand_in(void* /*number*/) {
  tell_user("the function of a captured operation cannot be called. Launch its graph instead");
}

}  // namespace

std::shared_ptr<const LibraryNode> LibraryNode::make(runtime::Recorded step) {
  Register& nodes = Register::instance();
  std::shared_ptr<const LibraryNode> node;
  const std::scoped_lock hold(nodes.mutex);
  node = std::make_shared<LibraryNode>(std::move(step), ++nodes.last_number);
  nodes.by_number.emplace(nodes.last_number, node);
  return node;
}

std::shared_ptr<const LibraryNode> LibraryNode::find(const cudaHostNodeParamsV2& parameters) {
  if (parameters.fn != stand_in) {
    return nullptr;
  }
  Register& nodes = Register::instance();
  const std::scoped_lock hold(nodes.mutex);
  const auto found = nodes.by_number.find(reinterpret_cast<std::uintptr_t>(parameters.userData));
  auto node = found != nodes.by_number.end() ? found->second.lock() : nullptr;
  require(node != nullptr, cudaErrorInvalidValue,
          "the parameters are those of a captured operation that is no longer in any graph");
  return node;
}

LibraryNode::~LibraryNode() {
  Register& nodes = Register::instance();
  const std::scoped_lock hold(nodes.mutex);
  nodes.by_number.erase(number_);
}

cudaGraphNodeParams LibraryNode::parameters() const {
  return {.type = cudaGraphNodeTypeHost, .host = {stand_in, reinterpret_cast<void*>(number_)}};
}

core::Call LibraryNode::make_call() const {
  try {
    return step_.make_call();
  } catch (const std::runtime_error& error) {
    const std::string reason = fmt::format("cannot launch '{}': {}", name(), error.what());
    tell_user(reason);
    refuse(cudaErrorExternalDevice, "{}", reason);
  }
}

}  // namespace weft::cuda
