#include "api/comm/operations.hpp"

#include "api/comm/boundary.hpp"
#include "api/comm/events.hpp"
#include "api/comm/short_cuts.hpp"
#include "api/comm/translation.hpp"

namespace weft::comm::abi {

struct Group : Batch {
  using Batch::Batch;
};

namespace {

Event* start_in_host_code(const Operation& operation) {
  if (try_at_once(operation)) {
    return nullptr;
  }
  std::vector<core::Call::Use> no_uses;
  comm::Request request = translate(operation, Site{}, no_uses);
  auto end = std::make_shared<comm::Operation>();
  Run(request, end).start();
  const bool has_nothing_to_tell =
      end->is_done() && !end->spreading_failure() && end->result().source == any_source;
  return has_nothing_to_tell ? nullptr
                             : new Event{std::move(end),
                                         request.action,
                                         {request.peer, request.label},
                                         std::move(request.channel)};
}

std::unique_ptr<Event> add_to(Batch& batch, const Translation& translation) {
  auto [request, end] = batch.add(translation);
  return std::make_unique<Event>(std::move(end), request.action,
                                 Matcher::Key{request.peer, request.label}, request.channel,
                                 batch.fate());
}

}  // namespace

Result weft_comm_submit(const Operation* operation, const Where* where, Event** event) {
  return boundary([&] {
    const auto translation = [operation](const Site& site, std::vector<core::Call::Use>& uses) {
      return translate(*operation, site, uses);
    };
    *event = where->kind == Where::Kind::host ? start_in_host_code(*operation)
                                              : submit_to(*where, translation);
  });
}

Result weft_comm_open_group(const Where* where, Group** made) {
  return boundary([&] { *made = new Group(*where); });
}

Result weft_comm_submit_group(Group* group, Event** event) {
  return boundary([&] { *event = new Event{.operation = group->submit(), .fate = group->fate()}; });
}

void weft_comm_close_group(Group* group) { delete group; }

}  // namespace weft::comm::abi

namespace weft::comm {

abi::Event* submit_to(const abi::Where& where, const Translation& translation) {
  if (where.kind == abi::Where::Kind::group) {
    std::unique_ptr<abi::Event> made =
        abi::add_to(*static_cast<abi::Group*>(where.handle), translation);
    made->is_whole_command = false;
    return made.release();
  }
  Batch batch(where);
  std::unique_ptr<abi::Event> made = abi::add_to(batch, translation);
  batch.submit();
  return made.release();
}

}  // namespace weft::comm
