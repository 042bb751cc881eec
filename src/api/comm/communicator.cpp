#include <array>

#include "api/comm/handles.hpp"
#include "api/comm/site.hpp"
#include "base/config.hpp"
#include "comm/job.hpp"

namespace weft::comm::abi {

struct Message {
  Channel& channel;
  ActiveMessage& message;
};

namespace {

/// Takes over the caller's state, before anything can fail.
std::shared_ptr<const Callback> adopt(const Callback& callback) {
  return {new Callback(callback), [](const Callback* adopted) {
            adopted->release(adopted->state);
            delete adopted;
          }};
}

}  // namespace

Result weft_comm_open(const void* mpi_comm, std::size_t mpi_comm_bytes, const Options* options,
                      Communicator** made) {
  return boundary([&] {
    Progress::require_may_wait();
    const std::string_view named = options->transports;
    *made = new Communicator{join_job(mpi_comm, mpi_comm_bytes,
                                      named.empty() ? config().comm_transports : named,
                                      deadline_in(*options))};
  });
}

void weft_comm_close(Communicator* communicator) {
  const Closing manner = communicator->unwinding.manner();
  close_quietly([=] { std::unique_ptr<Communicator>(communicator)->channel->close(manner); });
}

Result weft_comm_place(Communicator* communicator, int* rank, int* size) {
  return boundary([&] {
    *rank = channel_of(communicator).rank();
    *size = channel_of(communicator).size();
  });
}

Result weft_comm_route(Communicator* communicator, int peer, Route* route) {
  return boundary([&] {
    Channel& channel = channel_of(communicator);
    const Tally::Token token = use(channel.users());
    require_rank(channel, peer);
    thread_local std::array<std::string, 3> texts;
    auto& [messages, windows, reason] = texts;
    messages = channel.courier().transport().describe(peer);
    windows = channel.neighbours().doorbell_of(peer) != nullptr ? "shm" : messages;
    reason = fmt::format("{}; {}", channel.reason(), channel.neighbours().explain(peer));
    *route = {messages.c_str(), windows.c_str(), reason.c_str()};
  });
}

Result weft_comm_try_probe(Communicator* communicator, int source, Tag tag, Status* status,
                           bool* is_there) {
  return boundary([&] {
    Channel& channel = channel_of(communicator);
    const Tally::Token token = use(channel.users());
    require_source_and_tag(channel, source, tag);
    channel.watch(source);
    Progress::poll();
    const std::optional<Status> found = channel.tagged().try_probe({source, tag});
    *is_there = found.has_value();
    *status = found.value_or(Status{});
  });
}

Result weft_comm_set_handler(Communicator* communicator, std::uint32_t number, Callback handler) {
  return boundary([&] {
    const std::shared_ptr<const Callback> callback = adopt(handler);
    Channel& channel = channel_of(communicator);
    const Tally::Token token = use(channel.users());
    channel.handlers().set(number, [&channel, callback](ActiveMessage& active) {
      Message message{channel, active};
      // The handler may receive a small message, and still look at its data.
      const Body::Present present =
          active.body->size() <= eager_limit ? active.body->share() : Body::Present{};
      const Delivery delivery{
          &message,      active.body->peer(), active.header.data(), active.header.size(),
          present.bytes, active.body->size()};
      callback->call(callback->state, &delivery, nullptr);
    });
  });
}

Result weft_comm_accept_message(Message* message, Pieces into, Callback landed) {
  return boundary([&] {
    const std::shared_ptr<const Callback> callback = adopt(landed);
    std::optional<Body>& body = message->message.body;
    if (!body) {
      refuse(Fault::invalid_state, "the active message has been received already");
    }
    std::vector<core::Call::Use> no_uses;
    const SegmentList segments = locate(into, Site{}, core::Access::modify, no_uses);
    const Status status{.source = body->peer(), .bytes = body->size()};
    message->channel.handlers().accept(
        std::move(*body), segments, [callback, status](const std::exception_ptr& failure) {
          callback->call(callback->state, &status, failure ? report(failure) : nullptr);
        });
    body.reset();
  });
}

}  // namespace weft::comm::abi
