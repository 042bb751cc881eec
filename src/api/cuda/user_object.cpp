// User objects: the application's own resources, which graphs and their launches keep alive.

#include <climits>

#include "api/cuda/graph.hpp"
#include "api/cuda/handle.hpp"

namespace weft::cuda {
namespace {

/// The lock of all graphs guards it.
struct UserObject {
  using Handle = cudaUserObject_t;
  static constexpr const char* noun = "user object";
  static constexpr cudaError_t invalid = cudaErrorInvalidValue;

  /// Everything that has references shares this. Its end, on any thread, is the object's.
  std::weak_ptr<const void> life;
  std::shared_ptr<const void> applications_share;
  std::uint64_t applications_references = 0;

  [[nodiscard]] std::shared_ptr<const void> share_life() const {
    std::shared_ptr<const void> shared = life.lock();
    require(shared != nullptr, invalid, "the user object has no references left");
    return shared;
  }

  void release(unsigned count) {
    require(count <= applications_references, cudaErrorInvalidValue,
            "the caller has {} references to the user object, and not {}", applications_references,
            count);
    applications_references -= count;
    if (applications_references == 0) {
      applications_share.reset();
    }
  }
};

void check_count(unsigned count) {
  require(count >= 1 && count <= INT_MAX, cudaErrorInvalidValue, "the count {} is not from 1 to {}",
          count, INT_MAX);
}

}  // namespace
}  // namespace weft::cuda

using namespace weft;
using namespace weft::cuda;

cudaError_t cudaUserObjectCreate(cudaUserObject_t* handle, void* pointer, cudaHostFn_t destroy,
                                 unsigned references, unsigned flags) {
  return graph_call(__func__, [&] {
    cudaUserObject_t& made = out(handle, "the place for the user object");
    require(destroy != nullptr, cudaErrorInvalidValue, "the destructor is null");
    check_count(references);
    require(flags == cudaUserObjectNoDestructorSync, cudaErrorInvalidValue,
            "the flags must be cudaUserObjectNoDestructorSync");
    const auto object = std::make_shared<UserObject>();
    made = publish(object);
    object->applications_share.reset(object.get(), [own = made, pointer, destroy](const void*) {
      withdraw<UserObject>(own);
      core::post_callback([pointer, destroy] { destroy(pointer); });
    });
    object->life = object->applications_share;
    object->applications_references = references;
  });
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t handle, unsigned count) {
  return graph_call(__func__, [&] {
    const std::shared_ptr<UserObject> object = share<UserObject>(handle);
    check_count(count);
    object->applications_share = object->share_life();
    object->applications_references += count;
  });
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t handle, unsigned count) {
  return graph_call(__func__, [&] {
    check_count(count);
    share<UserObject>(handle)->release(count);
  });
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t handle, unsigned count,
                                      unsigned flags) {
  return graph_call(__func__, [&] {
    core::Graph::Retained& retained = graph_of(graph).retained;
    const std::shared_ptr<UserObject> object = share<UserObject>(handle);
    check_count(count);
    require_flags(flags, cudaGraphUserObjectMove);
    const std::shared_ptr<const void> life = object->share_life();
    if (flags == cudaGraphUserObjectMove) {
      object->release(count);
    }
    retained[life] += count;
  });
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t handle, unsigned count) {
  return graph_call(__func__, [&] {
    core::Graph::Retained& retained = graph_of(graph).retained;
    check_count(count);
    const auto entry = retained.find(share<UserObject>(handle)->share_life());
    require(entry != retained.end() && count <= entry->second, cudaErrorInvalidValue,
            "the graph does not have {} references to the user object", count);
    entry->second -= count;
    if (entry->second == 0) {
      retained.erase(entry);
    }
  });
}
