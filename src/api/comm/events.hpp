#pragma once

#include "api/comm/batch.hpp"
#include "comm/error.hpp"

namespace weft::comm::abi {

struct Event {
  OperationPtr operation;
  /// What a cancellation needs. There is no channel for a whole group.
  Action action{};
  Matcher::Key key;
  std::shared_ptr<Channel> channel;
  std::shared_ptr<const Batch::Fate> fate;  ///< Null for a lone operation of host code.
  bool is_whole_command = true;

  /// The command of a queue that the operation is part of, if any.
  [[nodiscard]] core::Task* task() const {
    Progress::require_own_process();
    using Stage = Batch::Fate::Stage;
    if (fate && fate->stage != Stage::submitted) {
      refuse(Fault::invalid_state, "{}",
             fate->stage == Stage::captured
                 ? "the operation was captured, so it runs when its graph does. Wait for the stream"
                 : "the operation has not been submitted: its `together` has not returned");
    }
    return fate ? fate->command.task.get() : nullptr;
  }
};

}  // namespace weft::comm::abi
