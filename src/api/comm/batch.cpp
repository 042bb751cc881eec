#include "api/comm/batch.hpp"

#include "comm/error.hpp"

namespace weft::comm {
namespace {

/// The ends of one run of a batch.
struct Ends {
  std::vector<OperationPtr> members;
  OperationPtr whole;  ///< The member itself, if there is just one.
};

/// Tells the devices' idle threads, while it lasts, that it is worth their while to poll.
class PendingCommand {
 public:
  PendingCommand() { Progress::count_commands(1); }
  PendingCommand(const PendingCommand&) = delete;
  PendingCommand& operator=(const PendingCommand&) = delete;
  ~PendingCommand() { Progress::count_commands(-1); }
};

}  // namespace

struct Batch::Recipe : std::enable_shared_from_this<Recipe> {
  std::vector<Request> requests;
  std::vector<core::Call::Use> uses;
  Ends first_ends;  ///< Which the caller has events of. A graph makes new ones for each launch.

  /// One run. The core drops it when its command ends, or is skipped.
  class Launch {
   public:
    Launch(std::shared_ptr<const Recipe> recipe, Ends ends)
        : recipe_(std::move(recipe)), whole_(std::move(ends.whole)) {
      const std::size_t count = recipe_->requests.size();
      runs_.reserve(count);
      if (count == 1) {
        runs_.emplace_back(recipe_->requests[0], whole_);
        return;
      }
      join_.emplace(whole_->ending());
      ends.members.resize(count);
      for (std::size_t index = 0; index < count; ++index) {
        OperationPtr& member = ends.members[index];
        member = member ? member : std::make_shared<Operation>();
        member->then(join_->branch());
        runs_.emplace_back(recipe_->requests[index], std::move(member));
      }
    }

    OperationPtr start() {
      for (Run& run : runs_) {
        run.start();
      }
      join_.reset();
      if (!whole_->is_done()) {
        pending_.emplace();
      }
      return whole_;
    }

   private:
    std::shared_ptr<const Recipe> recipe_;
    OperationPtr whole_;
    std::optional<Join> join_;
    std::vector<Run> runs_;
    std::optional<PendingCommand> pending_;
  };

  std::shared_ptr<Launch> launch() {
    Ends ends = first_ends.whole ? std::exchange(first_ends, {})
                                 : Ends{.whole = std::make_shared<Operation>()};
    return std::make_shared<Launch>(shared_from_this(), std::move(ends));
  }

  [[nodiscard]] std::string name() const {
    return requests.size() == 1 ? std::string(name_of(requests[0].action))
                                : fmt::format("{} operations together", requests.size());
  }
};

Batch::Batch(const abi::Where& where)
    : recipe_(std::make_shared<Recipe>()),
      fate_(std::make_shared<Fate>(Fate{.site = Site::at(where)})),
      after_(where.after, where.after + where.after_count) {}

Batch::Member Batch::add(const Translation& translation) {
  std::vector<core::Call::Use> uses;
  const Request& request = recipe_->requests.emplace_back(translation(fate_->site, uses));
  recipe_->uses.insert(recipe_->uses.end(), uses.begin(), uses.end());
  return {request, recipe_->first_ends.members.emplace_back(std::make_shared<Operation>())};
}

OperationPtr Batch::submit() {
  Ends& ends = recipe_->first_ends;
  ends.whole = ends.members.size() == 1 ? ends.members[0] : std::make_shared<Operation>();
  OperationPtr whole = ends.whole;
  if (const Site& site = fate_->site; site.language == nullptr) {
    recipe_->launch()->start();
  } else {
    const auto make = [recipe = recipe_] {
      Progress::require_own_process();
      return core::Call{[launch = recipe->launch()] { return launch->start(); }, recipe->uses};
    };
    fate_->command = site.language->submit(site.queue, {recipe_->name(), make}, after_);
    if (!fate_->command.task) {
      ends = {};
      fate_->stage = Fate::Stage::captured;
      return whole;
    }
    Progress::flush_before_waiting(site.language->device_of(site.queue));
  }
  fate_->stage = Fate::Stage::submitted;
  return whole;
}

void wait_on_queue(const abi::Where& where, std::shared_ptr<core::Event> event) {
  const Site site = Site::at(where);
  if (site.language == nullptr) {
    refuse(Fault::invalid_argument, "hold_back takes a stream or a queue. Host code calls wait");
  }
  const auto make = [event = std::move(event)] {
    return core::Call{[event, pending = std::make_shared<PendingCommand>()] { return event; }};
  };
  site.language->submit(site.queue, {"wait for an operation", make},
                        {where.after, where.after_count});
}

}  // namespace weft::comm
