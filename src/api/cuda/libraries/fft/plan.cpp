#include "api/cuda/libraries/fft/plan.hpp"

#include <climits>
#include <unordered_map>

#include "api/cuda/libraries/work.hpp"

namespace weft::cuda::fft {
namespace {

using math::fft::Placement;

/// A cufftHandle is too narrow for an address. Numbers are not reused until all have been.
struct Register {
  static Register& instance() {
    static auto* const plans = new Register;  // Static destructors destroy plans.
    return *plans;
  }

  auto find(cufftHandle handle) {
    const auto found = plans.find(handle);
    require(found != plans.end(), CUFFT_INVALID_PLAN, "{} is not a live cuFFT plan", handle);
    return found;
  }

  std::mutex mutex;
  std::unordered_map<cufftHandle, std::shared_ptr<Plan>> plans;
  cufftHandle latest = 0;
};

/// Planning takes time and memory in proportion to the length, so it is not begun in vain.
void require_room_for(const Request& request) {
  std::size_t free = 0;
  std::size_t total = 0;
  library::check(cudaMemGetInfo(&free, &total));
  const std::int64_t points = volume(request.shape(request.type().kind, false).axes);
  const std::size_t bytes =
      points * size_of(request.type().precision) * (is_real(request.type().kind) ? 1 : 2);
  require(bytes <= total, CUFFT_ALLOC_FAILED,
          "a transform of {} points takes {} bytes, and the device has {}", points, bytes, total);
}

void require_property(cufftProperty property) {
  require(property == NVFFT_PLAN_PROPERTY_INT64_PATIENT_JIT ||
              property == NVFFT_PLAN_PROPERTY_INT64_MAX_NUM_HOST_THREADS,
          CUFFT_NOT_SUPPORTED, "{} is not a cufftProperty", static_cast<int>(property));
}

void require_data(const void* array, double bytes, Precision precision, const char* name) {
  library::require_bytes(array, bytes, name);
  require(reinterpret_cast<std::uintptr_t>(array) % size_of(precision) == 0, CUFFT_INVALID_VALUE,
          "{}, at {}, is not aligned to the {} bytes of its numbers", name, array,
          size_of(precision));
}

}  // namespace

cufftHandle Plan::publish(std::shared_ptr<Plan> plan) {
  Register& live = Register::instance();
  const std::scoped_lock hold(live.mutex);
  do {
    live.latest = live.latest % INT_MAX + 1;
  } while (live.plans.contains(live.latest));
  live.plans.emplace(live.latest, std::move(plan));
  return live.latest;
}

std::shared_ptr<Plan> Plan::find(cufftHandle handle) {
  Register& live = Register::instance();
  const std::scoped_lock hold(live.mutex);
  return live.find(handle)->second;
}

void Plan::withdraw(cufftHandle handle) {
  Register& live = Register::instance();
  std::unique_lock hold(live.mutex);
  auto entry = live.plans.extract(live.find(handle));
  hold.unlock();
  entry = {};
  math::fft::release_unused_plans();
}

Plan::Variant Plan::make_variant(const Request& request, Kind kind, Placement placement) {
  const math::fft::Shape shape = request.shape(kind, placement.is_in_place);
  const Precision precision = request.type().precision;
  return {plan_transform(shape, precision, placement), shape.time(),
          static_cast<double>(shape.input_span() * size_of(precision)),
          static_cast<double>(shape.output_span() * size_of(precision))};
}

void Plan::make(const Request& request) {
  const std::scoped_lock hold(mutex_);
  require(!request_, CUFFT_INVALID_PLAN, "the plan has been made already. Create another");
  require_room_for(request);
  // The other variants find much of their work done, in FFTW's tables.
  const Kind kind = request.type().kind;
  variants_.emplace(std::pair(kind, Placement()), make_variant(request, kind, {}));
  request_ = request;
}

Type Plan::type() const {
  const std::scoped_lock hold(mutex_);
  require(request_.has_value(), CUFFT_INVALID_PLAN,
          "the plan has been created but not made. Call cufftMakePlanMany or the like first");
  return request_->type();
}

void Plan::set_stream(cudaStream_t stream) {
  const std::scoped_lock hold(mutex_);
  stream_ = stream;
}

void Plan::execute(void* in, void* out, int direction) {
  auto [kind, precision] = type();
  if (!is_real(kind)) {
    require(direction == CUFFT_FORWARD || direction == CUFFT_INVERSE, CUFFT_INVALID_VALUE,
            "the direction is {}, and must be CUFFT_FORWARD (-1) or CUFFT_INVERSE (1)", direction);
    kind = direction == CUFFT_FORWARD ? Kind::forward : Kind::backward;
  }

  std::unique_lock hold(mutex_);
  const std::pair key(kind, Placement::of(in, out));
  if (!variants_.contains(key)) {
    variants_.emplace(key, make_variant(*request_, kind, key.second));
  }
  const Variant& variant = variants_.at(key);
  const cudaStream_t stream = stream_;
  hold.unlock();

  require_data(in, variant.input_bytes, precision, "the input");
  require_data(out, variant.output_bytes, precision, "the output");
  library::enqueue(stream, variant.time,
                   [transform = variant.transform, in, out] { transform->run(in, out); });
}

void Plan::set_property(cufftProperty property, long long value) {
  require_property(property);
  const std::scoped_lock hold(mutex_);
  properties_[property] = value;
}

long long Plan::property(cufftProperty property) const {
  require_property(property);
  const std::scoped_lock hold(mutex_);
  return properties_.contains(property) ? properties_.at(property) : 0;
}

}  // namespace weft::cuda::fft
