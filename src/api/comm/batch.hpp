#pragma once

#include <optional>

#include "api/comm/site.hpp"
#include "comm/request.hpp"

namespace weft::comm {

/// Checks a call for that site, and adds the buffers that it touches to `uses`.
using Translation = std::function<Request(const Site& site, std::vector<core::Call::Use>& uses)>;

/// Operations that start together, as one command of a queue or a graph, or in host code.
class Batch {
 public:
  /// What became of the batch. The events of its operations share it.
  struct Fate {
    enum class Stage : std::uint8_t { open, submitted, captured };

    Stage stage = Stage::open;
    Site site;
    runtime::Language::Submitted command;  ///< Empty in host code.
  };

  explicit Batch(const abi::Where& where);

  [[nodiscard]] const std::shared_ptr<Fate>& fate() const { return fate_; }

  struct Member {
    const Request& request;
    OperationPtr operation;
  };
  Member add(const Translation& translation);

  /// Returns the operation that ends with the last of them.
  OperationPtr submit();

 private:
  struct Recipe;

  std::shared_ptr<Recipe> recipe_;
  std::shared_ptr<Fate> fate_;
  std::vector<void*> after_;
};

/// Puts on a queue a command that ends as `event` does.
void wait_on_queue(const abi::Where& where, std::shared_ptr<core::Event> event);

}  // namespace weft::comm
