#include "api/cuda/libraries/fft/request.hpp"

#include <algorithm>
#include <array>

#include "api/cuda/refusal.hpp"

namespace weft::cuda::fft {
namespace {

/// No address space holds more elements, and offsets in bytes stay well within 64 bits.
constexpr double most_elements = 0x1p56;

struct Elements {
  Precision precision;
  cudaDataType real;
  cudaDataType complex;
  const char* name;
};

constexpr std::array every_precision{
    Elements{Precision::float16, CUDA_R_16F, CUDA_C_16F, "half"},
    Elements{Precision::bfloat16, CUDA_R_16BF, CUDA_C_16BF, "bfloat16"},
    Elements{Precision::float32, CUDA_R_32F, CUDA_C_32F, "float"},
    Elements{Precision::float64, CUDA_R_64F, CUDA_C_64F, "double"},
};

template <class Int>
std::vector<std::int64_t> read_lengths(int rank, const Int* lengths) {
  require(rank >= 1 && rank <= 3, CUFFT_INVALID_SIZE, "the rank is {}, and must be 1, 2 or 3",
          rank);
  require(lengths != nullptr, CUFFT_INVALID_VALUE, "the array of lengths is null");
  return {lengths, lengths + rank};
}

}  // namespace

Type Type::of(cufftType type) {
  switch (type) {
    case CUFFT_C2C:
      return {Kind::forward, Precision::float32};
    case CUFFT_R2C:
      return {Kind::from_real, Precision::float32};
    case CUFFT_C2R:
      return {Kind::to_real, Precision::float32};
    case CUFFT_Z2Z:
      return {Kind::forward, Precision::float64};
    case CUFFT_D2Z:
      return {Kind::from_real, Precision::float64};
    case CUFFT_Z2D:
      return {Kind::to_real, Precision::float64};
  }
  refuse(CUFFT_INVALID_TYPE, "{:#x} is not a cufftType", static_cast<unsigned>(type));
}

Type Type::of(cudaDataType in, cudaDataType out, cudaDataType execution) {
  for (const auto& [precision, real, complex, name] : every_precision) {
    // Programs do name the real type for the execution of a real transform.
    if (execution != complex && execution != real) {
      continue;
    }
    if (in == complex && out == complex) {
      return {Kind::forward, precision};
    }
    if (in == real && out == complex) {
      return {Kind::from_real, precision};
    }
    if (in == complex && out == real) {
      return {Kind::to_real, precision};
    }
  }
  refuse(CUFFT_INVALID_TYPE,
         "the data types of the input ({}), output ({}) and execution ({}) must have one "
         "floating-point precision, and the input or the output must be complex",
         static_cast<int>(in), static_cast<int>(out), static_cast<int>(execution));
}

std::string Type::name() const {
  return fmt::format("{} to {} in {}", kind == Kind::from_real ? "real" : "complex",
                     kind == Kind::to_real ? "real" : "complex",
                     std::ranges::find(every_precision, precision, &Elements::precision)->name);
}

Request::Request(Type type, std::vector<std::int64_t> lengths, std::int64_t batch)
    : type_(type), lengths_(std::move(lengths)), batch_(batch) {
  require(batch >= 1, CUFFT_INVALID_SIZE, "the batch is {}, and must be at least 1", batch);
  auto elements = static_cast<double>(batch);
  for (std::size_t axis = 0; axis < lengths_.size(); ++axis) {
    require(lengths_[axis] >= 1, CUFFT_INVALID_SIZE,
            "dimension {} has the length {}, and must have at least 1", axis, lengths_[axis]);
    elements *= static_cast<double>(lengths_[axis]);
  }
  require(elements <= most_elements, CUFFT_INVALID_SIZE, "no array can have {:g} elements",
          elements);
}

template <class Int>
Request::Request(Type type, int rank, const Int* lengths, const Int* in_extents, Int in_stride,
                 Int in_distance, const Int* out_extents, Int out_stride, Int out_distance,
                 Int batch)
    : Request(type, read_lengths(rank, lengths), batch) {
  if (in_extents != nullptr && out_extents != nullptr) {
    in_ = {{in_extents, in_extents + rank}, in_stride, batch == 1 ? 0 : in_distance};
    out_ = {{out_extents, out_extents + rank}, out_stride, batch == 1 ? 0 : out_distance};
    check(*in_, true);
    check(*out_, false);
  }
}

template Request::Request(Type, int, const int*, const int*, int, int, const int*, int, int, int);
template Request::Request(Type, int, const long long*, const long long*, long long, long long,
                          const long long*, long long, long long, long long);

/// The outermost extent has no bearing on any address, and programs pass anything for it.
void Request::check(const Layout& layout, bool is_input) const {
  const char side = is_input ? 'i' : 'o';
  require(layout.stride >= 1, CUFFT_INVALID_VALUE, "{}stride is {}, and must be at least 1", side,
          layout.stride);
  const int least_distance = is_input || batch_ == 1 ? 0 : 1;
  require(layout.distance >= least_distance, CUFFT_INVALID_VALUE,
          "{}dist is {}, and must be at least {}", side, layout.distance, least_distance);

  std::vector<std::int64_t> needed = lengths_;
  needed.back() =
      is_input ? input_length(type_.kind, needed.back()) : output_length(type_.kind, needed.back());
  double span = static_cast<double>(layout.stride) * static_cast<double>(needed[0]);
  for (std::size_t axis = 1; axis < needed.size(); ++axis) {
    require(layout.extents[axis] >= needed[axis], CUFFT_INVALID_VALUE,
            "{}nembed[{}] is {}, and that dimension has {} elements", side, axis,
            layout.extents[axis], needed[axis]);
    span *= static_cast<double>(layout.extents[axis]);
  }
  span += static_cast<double>(layout.distance) * static_cast<double>(batch_);
  require(span <= most_elements, CUFFT_INVALID_SIZE, "no array can have {:g} elements", span);
}

/// In place, the rows of real data are padded to the size of those of its spectrum.
Layout Request::basic_layout(bool is_real, bool is_in_place) const {
  Layout layout{lengths_, 1, 1};
  if (std::int64_t& row = layout.extents.back(); math::fft::is_real(type_.kind)) {
    const std::int64_t spectrum = row / 2 + 1;
    row = !is_real ? spectrum : is_in_place ? 2 * spectrum : row;
  }
  for (const std::int64_t extent : layout.extents) {
    layout.distance *= extent;
  }
  return layout;
}

math::fft::Shape Request::shape(Kind kind, bool is_in_place) const {
  const Layout in = in_ ? *in_ : basic_layout(kind == Kind::from_real, is_in_place);
  const Layout out = out_ ? *out_ : basic_layout(kind == Kind::to_real, is_in_place);
  math::fft::Axes axes(lengths_.size());
  axes.back() = {lengths_.back(), in.stride, out.stride};
  for (std::size_t inner = axes.size() - 1; inner > 0; --inner) {
    axes[inner - 1] = {lengths_[inner - 1], axes[inner].in * in.extents[inner],
                       axes[inner].out * out.extents[inner]};
  }
  return {kind, axes, {{batch_, in.distance, out.distance}}};
}

}  // namespace weft::cuda::fft
