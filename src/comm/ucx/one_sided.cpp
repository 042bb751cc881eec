#include "comm/ucx/one_sided.hpp"

#include <cstdlib>
#include <cstring>
#include <utility>

#include "base/log.hpp"
#include "comm/ucx/cards.hpp"

namespace weft::comm::ucx {
namespace {

bool is_asked_for() {
  const char* const value = std::getenv("UCX_TCP_PUT_ENABLE");
  return value != nullptr && (value[0] == 'y' || value[0] == '1');
}

bool is_over_rdma(ucp_ep_h endpoint) {
  const std::string paths = paths_of(endpoint);
  return paths.starts_with("rc_") || paths.starts_with("dc_");
}

/// Its key is its address, and then UCX's key.
class Registration final : public Exposure {
 public:
  Registration(std::shared_ptr<Station> station, ucp_mem_h handle)
      : station_(std::move(station)), handle_(handle) {}
  Registration(const Registration&) = delete;
  Registration& operator=(const Registration&) = delete;
  ~Registration() override { ucp_mem_unmap(station_->context().get(), handle_); }

  void make_key(const std::byte* start) {
    void* packed = nullptr;
    std::size_t size = 0;
    check(ucp_rkey_pack(station_->context().get(), handle_, &packed, &size), "pack a window's key");
    key_.resize(sizeof start + size);
    std::memcpy(key_.data(), static_cast<const void*>(&start), sizeof start);
    std::memcpy(key_.data() + sizeof start, packed, size);
    ucp_rkey_buffer_release(packed);
  }

  [[nodiscard]] Bytes key() const override { return key_; }

 private:
  std::shared_ptr<Station> station_;
  ucp_mem_h handle_;
  std::vector<std::byte> key_;
};

/// All goes by the home lane, so that one flush covers every thread's puts.
class Attachment final : public RemoteMemory {
 public:
  Attachment(std::shared_ptr<Peer> peer, std::uint64_t start, ucp_rkey_h key)
      : station_(peer->station.shared_from_this()),
        peer_(std::move(peer)),
        start_(start),
        key_(key) {}
  Attachment(const Attachment&) = delete;
  Attachment& operator=(const Attachment&) = delete;

  ~Attachment() override {
    const Lane::Hold hold(station_->home());
    ucp_rkey_destroy(key_);
  }

  bool put(const Segment& from, std::size_t offset, Done done) override {
    return transfer(ucp_put_nbx, from, offset, done);
  }
  bool get(const Segment& into, std::size_t offset, Done done) override {
    return transfer(ucp_get_nbx, into, offset, done);
  }
  bool flush(Done done) override {
    const Lane::Hold hold(station_->home());
    return station_->home().flush(*peer_, done);
  }

 private:
  bool transfer(auto function, const Segment& own, std::size_t offset, Done& done) {
    const Lane::Hold hold(station_->home());
    return station_->home().start(
        *peer_, done, [&](ucp_ep_h endpoint, Flight& flight, ucp_request_param_t& parameters) {
          const auto [buffer, count] = flight.describe({&own, 1}, parameters);
          return function(endpoint, buffer, count, start_ + offset, key_, &parameters);
        });
  }

  std::shared_ptr<Station> station_;
  std::shared_ptr<Peer> peer_;
  std::uint64_t start_;
  ucp_rkey_h key_;
};

}  // namespace

std::unique_ptr<Exposure> expose(std::shared_ptr<Station> station, const Segment& memory) {
  static const bool has_rdma = !rdma_ports().empty();
  if (station->is_for_connections() || memory.size == 0 || !(has_rdma || is_asked_for())) {
    return nullptr;
  }
  const Hush hush;
  ucp_mem_map_params_t parameters{};
  parameters.field_mask = UCP_MEM_MAP_PARAM_FIELD_ADDRESS | UCP_MEM_MAP_PARAM_FIELD_LENGTH |
                          UCP_MEM_MAP_PARAM_FIELD_MEMORY_TYPE;
  parameters.address = memory.start;
  parameters.length = memory.size;
  parameters.memory_type = memory_type_of(memory);
  ucp_mem_h handle = nullptr;
  if (const ucs_status_t status = ucp_mem_map(station->context().get(), &parameters, &handle);
      status != UCS_OK) {
    log(LogLevel::warning, "a window's puts and gets go as messages, since UCX cannot map it: {}",
        explain(status));
    return nullptr;
  }
  auto registration = std::make_unique<Registration>(std::move(station), handle);
  registration->make_key(memory.start);
  return registration;
}

std::unique_ptr<RemoteMemory> attach(std::shared_ptr<Peer> peer, Bytes key) {
  std::uint64_t start = 0;
  if (key.size() <= sizeof start) {
    return nullptr;
  }
  std::memcpy(&start, key.data(), sizeof start);
  Lane& lane = peer->station.home();
  const Lane::Hold hold(lane);
  ucp_ep_h endpoint = lane.endpoint(*peer);
  ucp_rkey_h unpacked = nullptr;
  if (endpoint == nullptr || !(is_asked_for() || is_over_rdma(endpoint)) ||
      ucp_ep_rkey_unpack(endpoint, key.data() + sizeof start, &unpacked) != UCS_OK) {
    return nullptr;
  }
  return std::make_unique<Attachment>(std::move(peer), start, unpacked);
}

}  // namespace weft::comm::ucx
