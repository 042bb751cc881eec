#include <weft/gather_scatter/abi.hpp>

#include "api/comm/handles.hpp"
#include "api/comm/operations.hpp"
#include "gather_scatter/instance.hpp"
#include "gather_scatter/planning/sharers.hpp"

namespace weft::comm::abi {

struct GatherScatter {
  /// What an end needs to know of the last begin. Only the instance knows if that is under way,
  /// since either may be in a graph.
  struct Begin {
    std::vector<core::Call::Use> uses;
    core::Place place = core::host;  ///< Of those buffers.
    bool may_be_helped = false;
  };

  [[nodiscard]] const std::shared_ptr<WindowState>& window() const {
    return instance->exchange().window();
  }

  std::shared_ptr<gs::Instance> instance;
  Begin last_begin;
  Unwinding unwinding;
};

namespace {

constexpr std::size_t most_fields = 1 << 20;

class JobErrand final : public Errand {
 public:
  JobErrand(std::shared_ptr<gs::Instance> instance, gs::Job job)
      : instance_(std::move(instance)), job_(std::make_shared<gs::Job>(std::move(job))) {}

  [[nodiscard]] Ticket take_ticket() const override { return instance_->take_ticket(); }
  void start(Ticket ticket, Sequel sequel) const override {
    instance_->start(ticket, job_, std::move(sequel));
  }
  void skip(Ticket ticket) const override {
    instance_->skip(ticket, job_->phase, [](const std::exception_ptr&) {});
  }

 private:
  std::shared_ptr<gs::Instance> instance_;
  std::shared_ptr<const gs::Job> job_;
};

/// What one rank gives can be wrong where the others' is right, so all hear of it.
void check_ids(Channel& channel, const std::int64_t* ids, std::size_t count) {
  std::string fault;
  if (channel.is_connection()) {
    refuse(Fault::unsupported, "a gather-scatter needs the ranks of a job, and not a connection");
  } else if (count > gs::most_points) {
    fault = fmt::format("a gather-scatter can have {} points on a rank, not {}", gs::most_points,
                        count);
  } else if (ids == nullptr && count > 0) {
    fault = fmt::format("the address of {} ids is null", count);
  } else if (locate({nullptr, reinterpret_cast<std::uintptr_t>(ids), count > 0 ? 1U : 0U}, {})
                 .segment.device != nullptr) {
    fault = "the ids of a gather-scatter must be in memory that the host can reach";
  }
  const int rank = channel.collectives().find_rank(Collectives::Purpose::planning, !fault.empty());
  if (!fault.empty()) {
    refuse(Fault::invalid_argument, "{}", fault);
  }
  if (rank != any_source) {
    blame(Fault::mismatch, rank, "the ids of rank {} were refused", rank);
  }
}

void check_method(Channel& channel, Method method) {
  const std::uint32_t own = 1U << std::min(static_cast<unsigned>(method), 31U);
  const std::uint32_t methods = channel.collectives().reduce_one(
      Collectives::Purpose::planning, Scalar::uint32, Reduction::bit_or, own);
  if (!std::has_single_bit(methods)) {
    refuse(Fault::mismatch, "the ranks ask for different methods of gather-scatter");
  }
  if (method > Method::staged) {
    refuse(Fault::invalid_argument, "there is no such method of gather-scatter");
  }
}

void check_lengths(const GatherScatterCall& call, std::size_t points) {
  if (call.fields == 0 || call.fields > most_fields) {
    refuse(Fault::invalid_argument, "a gather-scatter takes 1 to {} fields, not {}", most_fields,
           call.fields);
  }
  if (call.arrays.count != (call.is_interleaved ? 1 : call.fields)) {
    refuse(Fault::invalid_argument,
           "an array of a gather-scatter must be in one piece. For several fields, use `separate`");
  }
  const std::size_t fields = call.is_interleaved ? call.fields : 1;
  for (const Piece& piece : std::span(call.arrays.list, call.arrays.count)) {
    if (const std::size_t values = piece.bytes / size_of(call.scalar); values != points * fields) {
      refuse(
          Fault::invalid_argument,
          "an array has {} values, and the gather-scatter needs {}: {} for each of its {} points",
          values, points * fields, fields, points);
    }
  }
}

void require_apart(std::vector<std::byte*> arrays, std::size_t bytes) {
  std::ranges::sort(arrays);
  const auto overlap = [&](const std::byte* a, const std::byte* b) { return a + bytes > b; };
  if (bytes > 0 && std::ranges::adjacent_find(arrays, overlap) != arrays.end()) {
    refuse(Fault::invalid_argument, "two fields of a gather-scatter overlap in memory");
  }
}

gs::Job job_for(gs::Instance& instance, const GatherScatterCall& call, const Site& site,
                std::vector<core::Call::Use>& uses) {
  gs::Job job{.phase = call.phase, .host_fold = gs::host_fold(call.scalar, call.reduction)};
  if (job.host_fold == nullptr || call.direction > Direction::transposed) {
    refuse(Fault::invalid_argument, "a gather-scatter has no {} of {} values",
           name_of(call.reduction), name_of(call.scalar));
  }
  check_lengths(call, instance.plan().points);
  job.intent = {gs::Intent::Kind::call, call.scalar, call.reduction, call.direction,
                static_cast<std::uint32_t>(call.fields)};
  core::Device* device = nullptr;
  for (const Piece& piece : std::span(call.arrays.list, call.arrays.count)) {
    Located located = locate(piece, site);
    if (!job.arrays.empty() && located.segment.device != device) {
      refuse(Fault::invalid_argument, "the fields of a gather-scatter are on different devices");
    }
    device = located.segment.device;
    job.arrays.push_back(located.segment.start);
    if (located.buffer && piece.bytes > 0) {
      uses.push_back({std::move(located.buffer),
                      {piece.start, piece.bytes},
                      core::Access::modify,
                      /*is_exact=*/false});
    }
  }
  if (job.arrays.size() > 1) {
    require_apart(job.arrays, call.arrays.list->bytes);
  }
  if (device != nullptr) {
    job.device = &instance.folds_on(*device);
    job.kernel = job.device->kernel_for(call.scalar, call.reduction);
  }
  return job;
}

gs::Job translate(const GatherScatter& handle, const GatherScatterCall& call, const Site& site,
                  std::vector<core::Call::Use>& uses) {
  if (call.phase == Phase::end) {
    uses = handle.last_begin.uses;
    if (!uses.empty() && (!site.has_buffers || site.place() != handle.last_begin.place)) {
      refuse(Fault::invalid_argument,
             "a gather-scatter of OpenCL buffers must end on a queue of the device where it began");
    }
    return {.phase = Phase::end};
  }
  return job_for(*handle.instance, call, site, uses);
}

/// A call that is refused still takes its turn, or the other ranks would wait for it, and then take
/// this rank's next call for it. After a plain MPI_Init, nothing but this thread would see that
/// turn through, or the puts of a call that has failed, so it stays a while for them.
template <class Submit>
auto abstaining_if_refused(gs::Instance& instance, Phase phase, Submit submit) {
  constexpr std::chrono::seconds patience{1};
  const gs::Instance::Ticket ticket = instance.next_ticket();
  try {
    return submit();
  } catch (...) {
    OperationPtr turn;
    if (phase != Phase::end && instance.next_ticket() == ticket) {
      turn = std::make_shared<comm::Operation>();
      instance.skip(instance.take_ticket(), Phase::whole, turn->ending());
    }
    const dump::Waiting waiting("the end of a gather-scatter's last exchange");
    Progress::wait_until(
        [&] { return (!turn || turn->is_done()) && !instance.exchange().is_sending(); },
        Clock::now() + patience);
    throw;
  }
}

}  // namespace

Result weft_comm_open_gather_scatter(Communicator* communicator, const std::int64_t* ids,
                                     std::size_t count, Method method, GatherScatter** made) {
  return boundary([&] {
    Progress::require_may_wait();
    Channel& channel = channel_of(communicator);
    const Tally::Token token = use(channel.users());
    check_ids(channel, ids, count);
    check_method(channel, method);
    const gs::Parley parley(channel);
    *made =
        new GatherScatter{std::make_shared<gs::Instance>(parley, std::span(ids, count), method)};
  });
}

void weft_comm_close_gather_scatter(GatherScatter* handle) {
  const Closing manner = handle->unwinding.manner();
  close_quietly([=] { std::unique_ptr<GatherScatter>(handle)->window()->close(manner); });
}

Result weft_comm_gather_scatter_facts(GatherScatter* handle, GatherScatterFacts* facts) {
  return boundary([&] {
    const gs::Instance& instance = *live(handle, "gather-scatter").instance;
    const gs::Plan& plan = instance.plan();
    *facts = {plan.points, instance.exchange().method(), plan.neighbours.data(),
              plan.neighbours.size()};
  });
}

Result weft_comm_mark_shared_points(GatherScatter* handle, unsigned char* marks) {
  return boundary([&] { live(handle, "gather-scatter").instance->plan().mark_shared(marks); });
}

Result weft_comm_gather_scatter(GatherScatter* handle, const GatherScatterCall* call,
                                const Where* where, Event** event) {
  return boundary([&] {
    GatherScatter& self = live(handle, "gather-scatter");
    Progress::require_may_wait();
    const Tally::Token token = use(self.window()->users());
    GatherScatter::Begin begin{.may_be_helped = where->kind == Where::Kind::host};
    *event = abstaining_if_refused(*self.instance, call->phase, [&]() -> Event* {
      if (where->kind == Where::Kind::host) {
        std::vector<core::Call::Use> no_uses;
        self.instance->run(translate(self, *call, {}, no_uses));
        return nullptr;
      }
      return submit_to(*where, [&](const Site& site, std::vector<core::Call::Use>& uses) {
        auto errand =
            std::make_shared<JobErrand>(self.instance, translate(self, *call, site, uses));
        begin = {uses, uses.empty() ? core::host : site.place()};
        return comm::Request{.action = Action::gather_scatter,
                             .channel = self.window()->channel().shared_from_this(),
                             .window = self.window(),
                             .errand = std::move(errand)};
      });
    });
    if (call->phase != Phase::whole) {
      self.last_begin = call->phase == Phase::begin ? std::move(begin) : GatherScatter::Begin{};
    }
  });
}

Result weft_comm_help_gather_scatter(GatherScatter* handle) {
  return boundary([&] {
    const GatherScatter& self = live(handle, "gather-scatter");
    Progress::require_may_wait();
    const Tally::Token token = use(self.window()->users());
    if (!self.last_begin.may_be_helped) {
      refuse(Fault::invalid_state, "`help` comes between a `begin` in host code and its `end`");
    }
    self.instance->help();
  });
}

Result weft_comm_flag_copies(Communicator* communicator, std::int64_t* ids, std::size_t count) {
  return boundary([&] {
    Progress::require_may_wait();
    Channel& channel = channel_of(communicator);
    const Tally::Token token = use(channel.users());
    check_ids(channel, ids, count);
    gs::flag_copies(gs::Parley(channel), {ids, count});
  });
}

}  // namespace weft::comm::abi
