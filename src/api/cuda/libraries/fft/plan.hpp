#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "api/cuda/libraries/fft/request.hpp"

namespace weft::cuda::fft {

/// What a cufftHandle stands for. Several threads may use it at once.
class Plan {
 public:
  static cufftHandle publish(std::shared_ptr<Plan> plan);
  static std::shared_ptr<Plan> find(cufftHandle handle);
  static void withdraw(cufftHandle handle);

  /// Only once.
  void make(const Request& request);
  /// Refuses a plan that has not been made.
  [[nodiscard]] Type type() const;

  void set_stream(cudaStream_t stream);
  void execute(void* in, void* out, int direction);

  /// Properties only tune NVIDIA's planner. They are kept so that they can be read back.
  void set_property(cufftProperty property, long long value);
  [[nodiscard]] long long property(cufftProperty property) const;

 private:
  /// A plan does not say in which direction it will run, or whether in place.
  struct Variant {
    std::shared_ptr<const math::fft::Transform> transform;
    math::Time time;
    double input_bytes;
    double output_bytes;
  };

  static Variant make_variant(const Request& request, Kind kind, math::fft::Placement placement);

  mutable std::mutex mutex_;
  std::optional<Request> request_;
  std::map<std::pair<Kind, math::fft::Placement>, Variant> variants_;
  std::map<cufftProperty, long long> properties_;
  cudaStream_t stream_ = nullptr;
};

}  // namespace weft::cuda::fft
