#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "api/cuda/libraries/fft/cufft.hpp"
#include "math/fft/transform.hpp"

namespace weft::cuda::fft {

using math::fft::Kind;
using math::fft::Precision;

/// Between complex arrays the kind is forward, since each execution has its own direction.
struct Type {
  static Type of(cufftType type);
  static Type of(cudaDataType in, cudaDataType out, cudaDataType execution);

  [[nodiscard]] std::string name() const;
  bool operator==(const Type&) const = default;

  Kind kind;
  Precision precision;
};

/// An array in the advanced layout.
struct Layout {
  std::vector<std::int64_t> extents;
  std::int64_t stride;
  std::int64_t distance;
};

/// The transform that a planning call describes, once it has been checked.
class Request {
 public:
  /// In the basic layout.
  Request(Type type, std::vector<std::int64_t> lengths, std::int64_t batch);

  /// For int and long long.
  template <class Int>
  Request(Type type, int rank, const Int* lengths, const Int* in_extents, Int in_stride,
          Int in_distance, const Int* out_extents, Int out_stride, Int out_distance, Int batch);

  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] math::fft::Shape shape(Kind kind, bool is_in_place) const;

 private:
  [[nodiscard]] Layout basic_layout(bool is_real, bool is_in_place) const;
  void check(const Layout& layout, bool is_input) const;

  Type type_;
  std::vector<std::int64_t> lengths_;
  std::int64_t batch_;
  std::optional<Layout> in_;
  std::optional<Layout> out_;
};

}  // namespace weft::cuda::fft
